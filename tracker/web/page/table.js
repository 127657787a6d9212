// What everyone at the table sees: the order and the log.

import { gauge, make } from "./dom.js";

const LATEST = 3;
const SIDES = { pc: "◆", ally: "◇" };

function track(label, { now, max }, tone) {
  const figures = make("span", {}, make("span.label", {}, label), ` ${now}/${max}`);
  return make("span.track", {}, figures, gauge(now, max, tone));
}

function row(view, who, own, tones) {
  const isActing = who.name === view.turn;
  const place = isActing ? "Now" : who.name === view.next && "Next";
  const tracks = Object.keys(who.tracks).map((key) => track(view.labels[key], who.tracks[key], tones[key]));
  const tags = who.tags.map((tag) => make("span.tag", {}, `${tag.name} ${tag.rounds ?? ""}`.trim()));
  const isOut = who.down || who.condition === "fled";
  const name = make(
    "span.who",
    {},
    SIDES[who.side] && make("span.side", { role: "img", "aria-label": "On your side:" }, SIDES[who.side]),
    make("strong", {}, who.name),
    who.name === own?.name && make("span.you", {}, own.isHidden ? " (you, hidden)" : " (you)"),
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

const entries = (lines) => lines.map((line) => make("li", {}, line));

export function fightPage({ view, tones = {} }, own) {
  if (!view.combatants.length) return make("p.note", {}, "The GM is setting up the fight.");
  const rows = view.combatants.map((who) => row(view, who, own, tones[who.name]));
  return [
    view.log.length > 0 && make("ul.latest", { "aria-label": "Latest" }, entries(view.log.slice(-LATEST))),
    make("ol.order", { "aria-label": "Order" }, rows),
  ];
}

export function logPage(view) {
  if (!view.log.length) return make("p.note", {}, "Nothing has happened yet.");
  return [make("h2", {}, "Newest first"), make("ul.log", {}, entries([...view.log].reverse()))];
}
