// The player's own sheet.

import { gauge, make } from "./dom.js";

function meter(line) {
  const figures = make("span.heading", {}, make("span.label", {}, line.label), make("strong", {}, line.text));
  return make("li", {}, figures, line.gauge && gauge(...line.gauge, line.tone));
}

export const meters = (lines) => lines.length > 0 && make("ul.meters", {}, lines.map(meter));

function spell({ name, figures, status, tone, text, is_begun }) {
  return make(
    `li.${is_begun ? "begun" : ""}`,
    {},
    make("span.heading", {}, make("strong", {}, name), make(`span.status.${tone}`, {}, status)),
    make("span.label", {}, figures),
    text && make("span", {}, text),
  );
}

export function sheetPage(name, sheet) {
  const facts = sheet.lines.filter((line) => !line.gauge);
  return [
    make("h2.name", {}, name, sheet.subtitle && make("small", {}, sheet.subtitle)),
    meters([...sheet.lines.filter((line) => line.gauge), ...sheet.budgets]),
    sheet.spells.length > 0 && make("ul.spells", { "aria-label": "Spells" }, sheet.spells.map(spell)),
    make("dl", {}, facts.flatMap(({ label, text, tone }) => [make("dt", {}, label), make(`dd.${tone}`, {}, text)])),
  ];
}
