// What everyone at the table sees: the order and the log.

import { gauge, make } from "./dom.js";

const LATEST = 2;
const SIZES = [100, 90, 80, 70, 60, 50];
/** @type {Record<string, string>} */
const SIDES = { pc: "◆", ally: "◇" };

/** @param {string} label @param {Server.Gauge} gauge @param {string} tone */
function track(label, { now, max }, tone) {
  const figures = make("span", {}, make("span.label", {}, label), ` ${now}/${max}`);
  return make("span.track", {}, figures, gauge(now, max, tone));
}

/** @param {Server.PublicFight} view @param {Server.PublicCombatant} who @param {Server.Snapshot} snapshot */
function row(view, who, { sheet, name: ownName, is_hidden, tones = {} }) {
  const isActing = who.name === view.turn;
  const place = isActing ? "Now" : who.name === view.next && "Next";
  const tracks = Object.keys(who.tracks).map((key) => track(view.labels[key], who.tracks[key], tones[who.name][key]));
  const tags = who.tags.map((tag) => make("span.tag", {}, `${tag.name} ${tag.rounds || ""}`.trim()));
  const isOut = who.down || who.condition === "fled";
  const name = make(
    "span.who",
    {},
    SIDES[who.side] && make("span.side", { role: "img", "aria-label": "On your side:" }, SIDES[who.side]),
    make("strong", {}, who.name),
    sheet && who.name === ownName && make("span.you", {}, is_hidden ? " (you, hidden)" : " (you)"),
  );
  return make(
    `li.${who.side}.${isOut ? "out" : ""}`,
    { "aria-current": isActing && "step" },
    make(
      "span.heading",
      {},
      name,
      place && make("span.place", {}, place),
      (isOut || !tracks.length) && make("span.condition", {}, who.condition),
    ),
    !isOut && tracks.length > 0 && make("span.tracks", {}, tracks),
    !isOut && tags.length > 0 && make("span.tags", {}, tags),
  );
}

/** @param {string[]} lines */
const entries = (lines) => lines.map((line) => make("li", {}, line));

/** @param {Server.PublicFight} view @param {Server.Snapshot} snapshot @param {boolean} hasNews Of their own. */
export function fightPage(view, snapshot, hasNews) {
  if (!view.combatants.length) return make("p.note", {}, "The GM is setting up the fight.");
  const rows = view.combatants.map((who) => row(view, who, snapshot));
  return [
    !hasNews && view.log.length > 0 && make("ul.latest", { "aria-label": "Latest" }, entries(view.log.slice(-LATEST))),
    make("ol.order", { "aria-label": "Order" }, rows),
  ];
}

/** Scrolls to whoever acts, just under the latest lines, which stay in view. @param {HTMLElement} page */
export function showTurn(page) {
  const [latest, acting] = [".latest", "[aria-current]"].map((selector) => page.querySelector(selector));
  if (!acting) return;
  const top = page.getBoundingClientRect().top + (latest ? latest.clientHeight : 0);
  const row = acting.getBoundingClientRect();
  if (row.top < top || row.bottom > page.getBoundingClientRect().bottom) page.scrollTop += row.top - top - 4;
}

/** Nobody can scroll a television, so a long order is made smaller. @param {HTMLElement} page */
export function shrinkToFit(page) {
  for (const size of SIZES) {
    page.style.fontSize = `${size}%`;
    if (page.scrollHeight <= page.clientHeight) break;
  }
}

/** @param {Server.PublicFight} view */
export function logPage(view) {
  if (!view.log.length) return make("p.note", {}, "Nothing has happened yet.");
  return [make("h2", {}, "Newest first"), make("ul.log", {}, entries([...view.log].reverse()))];
}
