// What is always in view above the buttons: what just happened to the player, and what became of their tap.

import { make } from "./dom.js";

/** @import { Fate } from "./taps.js" */

const FATES = {
  taken: "Taken",
  waiting: "Waiting",
  declined: "Declined",
  overtaken: "Too late",
  sending: "Sending",
  lost: "No answer",
};

/** @param {Server.PublicRoll} roll */
function rollLine({ step, working, total, is_partial, counts, verdict }) {
  if (total === null) {
    return make("li", {}, make("span.step", {}, step), " ", make("strong", {}, verdict || "rolled"));
  }
  return make(
    `li.${counts ? "" : "unused"}`,
    {},
    make("span.step", {}, step),
    ` ${working}\u00a0=\u00a0`,
    make("strong", {}, String(total).replace("-", "−"), verdict && ` · ${verdict}`),
    is_partial && " so far; the GM has the rest",
    !counts && " unused",
  );
}

/** @param {Server.Report} report */
export function reportPanel({ lines, rolls, is_old }) {
  return make(
    `div.${is_old ? "old" : ""}`,
    { tabindex: 0 },
    is_old && make("span.when", {}, "Earlier "),
    lines.length > 0 && make("p", {}, `${lines.join(". ")}.`),
    rolls.length > 0 && make("ul", { "aria-label": "Your rolls" }, rolls.map(rollLine)),
  );
}

/** @param {Fate} fate */
export function fateLine({ state, label, why }) {
  return [make(`strong.${state}`, {}, FATES[state]), ` ${label}`, why && make("span", {}, ` ${why}`)];
}
