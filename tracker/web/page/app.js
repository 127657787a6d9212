// The page's state: the latest snapshot, and any action that is being put together.

import * as controls from "./controls.js";
import { byId, redraw } from "./dom.js";
import { Link, NOT_LET_IN, send } from "./link.js";
import { sheetPage } from "./sheet.js";
import { fightPage, logPage } from "./table.js";

/** @import { Child } from "./dom.js" */

// For this long after the buttons change, a tap was meant for the ones before.
const SETTLE = 300;
const ZOOMS = [1, 0.9, 0.8, 0.7, 0.6, 0.5];
const STALE = 409;

/**
 * @typedef {object} Draft An action that is being put together.
 * @property {Server.ActionButton} action
 * @property {Server.Asked[]} steps
 * @property {Server.Answer[]} answers
 * @property {{ way: string }} [several] They are choosing several targets.
 */

const isTelevision = location.pathname === "/tv";
const tabs = byId("tabs").querySelectorAll("button");
const state = {
  snapshot: /** @type {Server.Snapshot | null} */ (null),
  draft: /** @type {Draft | null} */ (null),
  isInTouch: false,
  needsCode: false,
  error: "",
  page: "fight",
};
let holds = 0;

const link = new Link(
  isTelevision ? "/events?tv" : "/events",
  (snapshot) => {
    if (snapshot.moment !== state.snapshot?.moment) state.draft = null;
    if (snapshot.moment !== state.snapshot?.moment || !state.isInTouch) state.error = "";
    update({ snapshot, isInTouch: true, needsCode: false });
  },
  ({ status, error }) => {
    if (status === NOT_LET_IN) update({ snapshot: null, isInTouch: false, needsCode: true });
    else update({ isInTouch: false, error: status ? (error ?? "") : "" });
  },
);

/** @type {<T>(promise: Promise<T>) => Promise<T>} No tap is taken until it settles. */
async function holding(promise) {
  holds += 1;
  byId("controls").setAttribute("aria-disabled", "true");
  const result = await promise;
  holds -= 1;
  if (!holds) byId("controls").removeAttribute("aria-disabled");
  return result;
}

/** @param {string} path @param {Server.Body} [body] */
async function request(path, body) {
  const reply = await holding(send(path, { moment: state.snapshot?.moment ?? "", ...body }));
  if (!reply.status && link.stream) link.reopen();
  update({ error: reply.status === STALE ? "" : (reply.error ?? "") });
  return reply;
}

/** @param {Draft} draft */
async function act(draft) {
  const moment = state.snapshot?.moment;
  const reply = await request("/act", { text: draft.action.verb, answers: draft.answers });
  if (reply.error || moment !== state.snapshot?.moment) return;
  update({ draft: reply.step ? { ...draft, several: undefined, steps: [...draft.steps, reply.step] } : null });
}

/** @typedef {typeof hand} Hand */
const hand = {
  /** @param {string} text */
  async enter(text) {
    const reply = await request("/enter", { text });
    if (!reply.error) link.open();
  },
  askForSeat: (/** @type {string} */ text) => request("/seat", { text }),
  withdraw: () => request("/withdraw"),
  answer: (/** @type {string} */ text) => request("/answer", { text }),
  takeOffer: (/** @type {string} */ text) => request("/offer", { text }),
  begin: (/** @type {Server.ActionButton} */ action) => act({ action, answers: [], steps: [] }),
  /** @param {Draft} draft @param {Server.Answer} answer */
  step: (draft, answer) => act({ ...draft, answers: [...draft.answers, answer] }),
  /** @param {Draft} draft @param {string} way */
  chooseSeveral: (draft, way) => update({ draft: { ...draft, several: { way } } }),
  /** @param {Draft} draft */
  back({ action, steps, answers, several }) {
    const earlier = several ? { steps, answers } : { steps: steps.slice(0, -1), answers: answers.slice(0, -1) };
    update({ draft: earlier.steps.length ? { action, ...earlier } : null, error: "" });
  },
};

/** The banner's words, and its look. */
function call() {
  const { snapshot, isInTouch, needsCode } = state;
  if (needsCode) return ["Join the table", ""];
  if (!snapshot) return ["Looking for the table…", ""];
  if (!isInTouch) return ["Out of touch. Reconnecting…", "lost"];
  const { view, seat, name, question, waiting } = snapshot;
  if (!view) return ["The GM is between fights", ""];
  if (seat === "asked") return ["Waiting for a seat", ""];
  if (seat === "absent") return [`${name} is not in this fight`, ""];
  if (question) return [question.dice ? "Your roll" : "Your choice", "yours"];
  if (waiting) return ["Waiting for the GM", ""];
  if (view.ended) return ["The fight is over", ""];
  if (!view.turn) return ["Get ready", ""];
  if (view.turn === name) return ["Your turn", "yours"];
  if (view.next === name) return [`${view.turn}'s turn. You are next`, "soon"];
  return [`${view.turn}'s turn`, ""];
}

function drawCall() {
  const [words, look] = call();
  const banner = byId("call");
  if (banner.textContent === words) return;
  if (look === "yours" && banner.className !== "yours" && navigator.userActivation?.hasBeenActive) {
    navigator.vibrate?.(200);
  }
  banner.textContent = words;
  banner.className = look;
  document.title = look === "yours" ? `${words}! · dreamtrack` : "dreamtrack";
}

function drawPages() {
  const snapshot = state.snapshot ?? {};
  const { view, name = "", sheet, is_hidden } = snapshot;
  const page = state.page === "sheet" && !sheet ? "fight" : state.page;
  const round = view?.round && !view.ended && `Round ${view.round}`;
  byId("name").textContent = view?.name ?? "dreamtrack";
  byId("stage").textContent = [round, view?.setting].filter(Boolean).join(" · ");
  redraw(byId("fight"), [view, sheet && name, is_hidden], () => view && fightPage(view, snapshot));
  redraw(byId("sheet"), [name, sheet], () => sheet && sheetPage(name, sheet));
  redraw(byId("log"), [view?.log], () => view && logPage(view));
  document.body.dataset.page = view ? page : "";
  for (const tab of tabs) {
    tab.setAttribute("aria-current", String(tab.dataset.page === page));
    tab.hidden = tab.dataset.page === "sheet" && !sheet;
  }
}

/** @returns {[unknown, () => Child | Child[]]} The facts that the controls are drawn from, and how to draw them. */
function dock() {
  const { snapshot, draft, needsCode } = state;
  if (needsCode) return ["code", () => controls.codeControls(hand)];
  if (isTelevision || !snapshot?.view) return ["", () => null];
  const { seat, name, characters, question, sheet, moment, rolls, offers, actions, waiting } = snapshot;
  if (seat !== "seated") return [[seat, name, characters], () => controls.seatControls(snapshot, hand)];
  if (question) return [[moment, question], () => controls.questionControls(question, hand)];
  if (draft) return [draft, () => controls.stepControls(draft, sheet?.budgets ?? [], hand)];
  return [[rolls, offers, actions, waiting, snapshot.can_withdraw], () => controls.turnControls(snapshot, hand)];
}

function drawDock() {
  const fieldset = byId("controls");
  const hadFocus = fieldset.contains(document.activeElement);
  fieldset.toggleAttribute("disabled", !(state.isInTouch || state.needsCode));
  byId("notice").textContent = state.error || (state.snapshot?.notice ?? "");
  if (!redraw(fieldset, ...dock())) return;
  holding(new Promise((resolve) => setTimeout(resolve, SETTLE)));
  byId("dock").scrollTop = 0;
  if (hadFocus) fieldset.querySelector("h2")?.focus({ preventScroll: true });
}

/** Nobody can scroll a television, so a long order is made smaller. */
function shrinkToFit() {
  const page = byId("fight");
  for (const zoom of ZOOMS) {
    page.querySelector("ol")?.style.setProperty("zoom", String(zoom));
    if (page.scrollHeight <= page.clientHeight) break;
  }
}

/** @param {Partial<typeof state>} changes */
function update(changes) {
  const turn = state.snapshot?.view?.turn;
  Object.assign(state, changes);
  drawCall();
  drawPages();
  drawDock();
  if (isTelevision) shrinkToFit();
  if (state.snapshot?.view?.turn !== turn) {
    document.querySelector("[aria-current=step]")?.scrollIntoView({ block: "nearest" });
  }
}

async function arrive() {
  const token = location.hash.slice(1);
  // Once it is in a cookie, the token need not show in the address bar.
  if (token && (await request("/enter", { text: token })).status) {
    history.replaceState(null, "", location.pathname);
  }
  link.open();
}

/** @param {Event} event */
function swallowIfHeld(event) {
  if (!holds) return;
  event.preventDefault();
  event.stopPropagation();
}

for (const kind of ["click", "submit"]) byId("controls").addEventListener(kind, swallowIfHeld, { capture: true });
for (const tab of tabs) {
  tab.onclick = () => update({ page: tab.dataset.page });
}
document.documentElement.classList.toggle("television", isTelevision);
window.addEventListener("resize", () => update({}));
window.addEventListener("hashchange", arrive);
arrive();
