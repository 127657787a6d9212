// The player's own sheet.

import { gauge, make } from "./dom.js";

/** @param {Server.SheetLine} line */
function meter(line) {
  const figures = make("span.heading", {}, make("span.label", {}, line.label), make("strong", {}, line.text));
  return make("li", {}, figures, line.gauge && gauge(...line.gauge, line.tone));
}

/** @param {Server.SheetLine[]} lines */
export const meters = (lines) => lines.length > 0 && make("ul.meters", {}, lines.map(meter));

/** @param {Server.PublicCourse} course */
function course({ name, figures, status, tone, text, is_begun }) {
  return make(
    `li.${is_begun ? "begun" : ""}`,
    {},
    make("span.heading", {}, make("strong", {}, name), make(`span.status.${tone}`, {}, status)),
    make("span.label", {}, figures),
    text && make("span", {}, text),
  );
}

/** @param {string} name @param {Server.PublicSheet} sheet @param {number} [number] The phone's. */
export function sheetPage(name, sheet, number) {
  const facts = sheet.lines.filter((line) => !line.gauge);
  return [
    make("h2.name", {}, name, sheet.subtitle && make("small", {}, sheet.subtitle)),
    meters([...sheet.lines.filter((line) => line.gauge), ...sheet.budgets]),
    sheet.courses.length > 0 && make("ul.courses", { "aria-label": "On your turn" }, sheet.courses.map(course)),
    make("dl", {}, ...facts.map(({ label, text, tone }) => [make("dt", {}, label), make(`dd.${tone}`, {}, text)])),
    make("p.label", {}, `The GM sees you as phone ${number}.`),
  ];
}
