// What the buttons do, and the action that is being put together.

import { send } from "./link.js";

/** @import { Taps } from "./taps.js" */

const MOVED_ON = "The fight moved on while you were choosing.";

/**
 * @typedef {object} Draft An action that is being put together.
 * @property {Server.ActionButton} action
 * @property {Server.Asked[]} steps
 * @property {Server.Answer[]} answers
 * @property {boolean} [isSeveral] They are choosing several targets.
 */

export class Hand {
  /** @param {Taps} taps @param {() => void} onChange @param {() => void} onLetIn */
  constructor(taps, onChange, onLetIn) {
    this.taps = taps;
    this.onChange = onChange;
    this.onLetIn = onLetIn;
    this.moment = "";
    /** @type {Draft | null} */
    this.draft = null;
    /** The one that they last chose, in this moment. */
    this.way = "";
    this.complaint = "";
    this.isSending = false;
  }

  /** @param {string} moment */
  follow(moment) {
    if (moment === this.moment) return;
    if (this.draft && !this.isSending) this.taps.overtake(this.draft.action.name, MOVED_ON);
    Object.assign(this, { moment, draft: null, way: "", complaint: "" });
  }

  /** @param {string} complaint */
  complain(complaint) {
    this.complaint = complaint;
    this.onChange();
  }

  /** @param {string[]} ways */
  wayAmong(ways) {
    return ways.includes(this.way) ? this.way : ways[0] || "";
  }

  /** @param {string} text */
  async enter(text) {
    const reply = await send("/enter", { text });
    this.complain(reply.error || "");
    if (!reply.error) this.onLetIn();
  }

  /** @param {string} path @param {string} label @param {Server.Body} [body] */
  tap(path, label, body) {
    this.complaint = "";
    return this.taps.send(path, { moment: this.moment, ...body }, label);
  }

  /** @param {string} text */
  askForSeat(text) {
    this.tap("/seat", `Play ${text}`, { text });
  }

  withdraw() {
    this.tap("/withdraw", "Take it back");
  }

  /** @param {string} text @param {string} label */
  answer(text, label) {
    this.tap("/answer", label, { text });
  }

  /** @param {string} text */
  takeOffer(text) {
    this.tap("/offer", text, { text });
  }

  /** @param {Draft} draft */
  async act(draft) {
    const moment = this.moment;
    this.isSending = true;
    const reply = await this.tap("/act", draft.action.name, { text: draft.action.verb, answers: draft.answers });
    this.isSending = false;
    if (moment !== this.moment) {
      if (reply.step) this.taps.overtake(draft.action.name, MOVED_ON);
    } else if (reply.step) {
      this.draft = { ...draft, isSeveral: false, steps: [...draft.steps, reply.step] };
    } else if (!reply.error) {
      this.draft = null;
    }
    this.onChange();
  }

  /** @param {Server.ActionButton} action */
  begin(action) {
    this.act({ action, answers: [], steps: [] });
  }

  /** @param {Draft} draft @param {Server.Answer} answer */
  step(draft, answer) {
    this.act({ ...draft, answers: [...draft.answers, answer] });
  }

  /** @param {Draft} draft */
  chooseSeveral(draft) {
    this.draft = { ...draft, isSeveral: true };
    this.complain("");
  }

  /** @param {Draft} draft */
  back({ action, steps, answers, isSeveral }) {
    const earlier = isSeveral ? { steps, answers } : { steps: steps.slice(0, -1), answers: answers.slice(0, -1) };
    this.draft = earlier.steps.length ? { action, ...earlier } : null;
    this.complain("");
  }
}
