// The page: it draws the latest snapshot, with the fate of the last tap.

import { Chronicle, companyPage } from "./company.js";
import * as controls from "./controls.js";
import { byId, redraw } from "./dom.js";
import { Guard } from "./guard.js";
import { Hand } from "./hand.js";
import { Link, NOT_LET_IN } from "./link.js";
import { fateLine, reportPanel } from "./news.js";
import { sheetPage } from "./sheet.js";
import { alertPlayer, offerSound } from "./sound.js";
import { fightPage, logPage, showTurn, shrinkToFit } from "./table.js";
import { Taps } from "./taps.js";

/** @import { Child } from "./dom.js" */

const TOO_SOON = "The buttons had only just changed, so that tap did nothing.";
/** @type {Server.Snapshot} */
const NOTHING_YET = { call: { words: "Looking for the table…", look: "" } };

const isTelevision = location.pathname === "/tv";
const tabs = byId("tabs").querySelectorAll("button");
const state = { snapshot: NOTHING_YET, isInTouch: false, needsCode: false, refusal: "", page: "fight" };

const taps = new Taps(draw);
const hand = new Hand(taps, draw, () => link.open());
const chronicle = new Chronicle(draw);
const guard = new Guard(
  byId("controls"),
  () => taps.isBusy,
  () => taps.isBusy || hand.complain(TOO_SOON),
);
const link = new Link(isTelevision ? "/events?tv" : "/events", takeSnapshot, ({ status, error = "" }) => {
  const needsCode = status === NOT_LET_IN;
  Object.assign(state, { isInTouch: false, needsCode, refusal: status ? error : "" });
  if (needsCode) state.snapshot = NOTHING_YET;
  draw();
});

/** @param {Server.Snapshot} snapshot */
function takeSnapshot(snapshot) {
  const before = state.snapshot;
  if (!state.isInTouch) hand.complaint = "";
  Object.assign(state, { snapshot, isInTouch: true, needsCode: false, refusal: "" });
  taps.hear(snapshot.fates || []);
  hand.follow(snapshot.moment || "");
  // Until then the link stays whole, so that it can be opened in another browser.
  if (snapshot.seat === "seated" && location.hash) history.replaceState(null, "", location.pathname);
  draw();
  if (snapshot.view && (!before.view || before.view.turn !== snapshot.view.turn)) showTurn(byId("fight"));
}

/** @returns {{ words: string, look: string }} */
function call() {
  if (state.needsCode) return { words: "Join the table", look: "" };
  if (state.isInTouch || state.snapshot === NOTHING_YET) return state.snapshot.call;
  return { words: "Out of touch. Reconnecting…", look: "lost" };
}

function drawCall() {
  const { words, look } = call();
  const banner = byId("call");
  if (banner.textContent === words) return;
  if (look === "yours" && banner.className !== "yours") alertPlayer();
  banner.textContent = words;
  banner.className = look;
  document.title = look === "yours" ? `${words}! · dreamtrack` : "dreamtrack";
}

function drawPages() {
  const { snapshot } = state;
  const { view, name = "", sheet, party, report, is_hidden } = snapshot;
  /** @type {Record<string, unknown>} */
  const has = { fight: view, sheet, company: party, log: view };
  const page = has[state.page] ? state.page : "fight";
  const hasNews = Boolean(report && !report.is_old);
  byId("name").textContent = view ? view.name : "dreamtrack";
  byId("stage").textContent = view
    ? [view.round && !view.ended && `Round ${view.round}`, view.setting].filter(Boolean).join(" · ")
    : "";
  byId("sound").hidden = !sheet;
  // Nothing goes into the chronicle in mid-fight.
  chronicle.follow(page === "company" && state.isInTouch && (view && view.turn ? [party] : [party, view, sheet]));
  redraw(byId("fight"), [view, sheet && name, is_hidden, hasNews], () => view && fightPage(view, snapshot, hasNews));
  redraw(byId("sheet"), [name, sheet, snapshot.number], () => sheet && sheetPage(name, sheet, snapshot.number));
  redraw(byId("company"), [party, chronicle], () => party && companyPage(party, chronicle));
  redraw(byId("log"), view && view.log, () => view && logPage(view));
  redraw(byId("report"), report, () => report && reportPanel(report));
  document.body.dataset.page = view ? page : "";
  for (const tab of tabs) {
    tab.setAttribute("aria-current", String(tab.dataset.page === page));
    tab.hidden = !has[tab.dataset.page || ""];
  }
}

/** @returns {[unknown, () => Child | Child[]]} The facts that the controls are drawn from, and how to draw them. */
function dock() {
  const { snapshot, needsCode } = state;
  const { draft } = hand;
  if (needsCode) return ["code", () => controls.codeControls(hand)];
  if (isTelevision || !snapshot.view) return ["", () => null];
  const { seat, characters, taken, question, moment, offers, actions, waiting } = snapshot;
  if (seat !== "seated") return [[seat, characters, taken], () => controls.seatControls(snapshot, hand)];
  if (question) return [[moment, question], () => controls.questionControls(question, hand)];
  if (draft) return [draft, () => controls.stepControls(draft, hand)];
  return [[moment, offers, actions, waiting], () => controls.turnControls(snapshot, hand)];
}

function drawDock() {
  const fieldset = /** @type {HTMLFieldSetElement} */ (byId("controls"));
  const hadFocus = fieldset.contains(document.activeElement);
  const notice = hand.complaint || state.refusal || state.snapshot.notice || "";
  const fate = state.needsCode || state.snapshot.notice ? undefined : taps.fate;
  fieldset.disabled = !(state.isInTouch || state.needsCode);
  redraw(byId("notice"), notice, () => notice);
  redraw(byId("fate"), fate, () => fate && fateLine(fate));
  const hasChanged = redraw(fieldset, ...dock());
  byId("dock").className = notice || fate || fieldset.firstChild ? "" : "empty";
  if (!hasChanged) return guard.draw();
  guard.hold();
  byId("dock").scrollTop = 0;
  const title = fieldset.querySelector("h2");
  if (hadFocus && title) title.focus({ preventScroll: true });
}

function draw() {
  drawCall();
  drawPages();
  drawDock();
  if (isTelevision) shrinkToFit(byId("fight"));
}

async function arrive() {
  const token = location.hash.slice(1);
  if (token) await hand.enter(token);
  if (!link.isWanted) link.open();
}

for (const tab of tabs) {
  tab.onclick = () => {
    state.page = tab.dataset.page || "";
    draw();
    showTurn(byId("fight"));
  };
}
offerSound(byId("sound"));
document.documentElement.classList.toggle("television", isTelevision);
window.addEventListener("resize", draw);
window.addEventListener("hashchange", arrive);
arrive();
