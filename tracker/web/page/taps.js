// Every tap has a fate. Each has a name of its own, so it can be sent until it is answered and still act once.

import { RETRY, send } from "./link.js";

/** @import { Reply } from "./link.js" */

const TOO_MANY_REQUESTS = 429;
// A tap that is answered sooner than this is never shown as on its way.
const AT_ONCE = 400;

/** @typedef {Omit<Server.Fate, "state"> & { state: Server.Fate["state"] | "sending" | "lost" }} Fate */
/** @typedef {{ path: string, body: Server.Body, name: string, label: string, fate?: Fate, isAnswered?: boolean }} Tap */

/** @param {number} delay */
const sleep = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

/** @type {(path: string, body: Server.Body, label: string) => Tap} */
function newTap(path, body, label) {
  const name = crypto.getRandomValues(new Uint32Array(2)).join("-");
  return { path, body: { ...body, tap: name, label }, name, label };
}

/** @type {(tap: Tap, state: Fate["state"], why?: string) => Fate} */
const fateOf = (tap, state, why = "") => ({ tap: tap.name, label: tap.label, state, why });

export class Taps {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    /** @type {Tap | null} */
    this.last = null;
    /** @type {Server.Fate[]} As the latest snapshot has them. */
    this.fates = [];
    /** @type {string[]} The earlier taps that were still waiting at the last. */
    this.unsettled = [];
  }

  get isBusy() {
    return this.last !== null && !this.last.isAnswered;
  }

  /** @returns {Fate | undefined} What is shown until the next tap. */
  get fate() {
    const latestFirst = [...this.fates].reverse();
    if (!this.last) return latestFirst[0];
    return this.last.fate || latestFirst.find((each) => this.unsettled.includes(each.tap) && each.state !== "waiting");
  }

  /** @param {Tap} tap */
  begin(tap) {
    this.unsettled = this.fates.filter((each) => each.state === "waiting").map((each) => each.tap);
    this.last = tap;
  }

  /** @type {(path: string, body: Server.Body, label: string) => Promise<Reply>} */
  send(path, body, label) {
    const tap = newTap(path, body, label);
    this.begin(tap);
    this.onChange();
    sleep(AT_ONCE).then(() => {
      if (tap.isAnswered || tap.fate) return;
      tap.fate = fateOf(tap, "sending");
      this.onChange();
    });
    return this.deliver(tap);
  }

  /** For what the page itself has dropped. @param {string} label @param {string} why */
  overtake(label, why) {
    const tap = newTap("", {}, label);
    this.begin({ ...tap, fate: fateOf(tap, "overtaken", why), isAnswered: true });
  }

  /** @param {Tap} tap */
  async deliver(tap) {
    let reply = await send(tap.path, tap.body);
    while (!tap.isAnswered && (!reply.status || reply.status === TOO_MANY_REQUESTS)) {
      tap.fate = fateOf(tap, "lost", "The GM's laptop is silent. Trying again…");
      this.onChange();
      await sleep(RETRY);
      if (!tap.isAnswered) reply = await send(tap.path, tap.body);
    }
    // A snapshot may have told of it already, and is never behind the reply.
    if (!tap.isAnswered) tap.fate = reply.fate || (reply.error ? fateOf(tap, "declined", reply.error) : undefined);
    tap.isAnswered = true;
    this.onChange();
    return reply;
  }

  /** @param {Server.Fate[]} fates */
  hear(fates) {
    const tap = this.last;
    const wasKnown = tap && this.fates.some((each) => each.tap === tap.name);
    this.fates = fates;
    if (!tap) return;
    const fate = fates.find((each) => each.tap === tap.name);
    if (fate) {
      const isBehind = fate.state === "waiting" && tap.isAnswered;
      if (!isBehind) tap.fate = fate;
      tap.isAnswered = true;
    } else if (wasKnown && tap.fate && tap.fate.state === "waiting") {
      // The app has been restarted, and will say so.
      tap.isAnswered = false;
      this.deliver(tap);
    }
  }
}
