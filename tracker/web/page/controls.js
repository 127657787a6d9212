// What a player can tap. `hand` does what they ask: see app.js.

import { button, make } from "./dom.js";
import { meters } from "./sheet.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @import { Draft, Hand } from "./app.js" */

const LARGEST_PAD = 20;

/** @param {string} text */
const heading = (text) => make("h2", { tabindex: -1 }, text);
/** @param {Child[]} buttons */
const pair = (...buttons) => make("div.pair", {}, buttons);

/** @type {(label: string, attributes: Attributes, submit: string, onText: (text: string) => void) => Node} */
function entry(label, attributes, submit, onText) {
  const input = make("input", { id: "typed", autocomplete: "off", required: true, ...attributes });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    onText(/** @type {HTMLInputElement} */ (input).value);
  };
  const go = make("button", { type: "submit" }, submit);
  return make("form", { onsubmit }, make("label", { for: "typed" }, label), pair(input, go));
}

const NUMBER = { inputmode: "numeric", pattern: "[0-9]{1,6}", title: "A whole number" };

/** @param {Hand} hand */
export function codeControls(hand) {
  const code = { class: "code", autocapitalize: "characters", autocorrect: "off", spellcheck: "false", maxlength: 12 };
  return entry("The code on the GM's screen", code, "Join", hand.enter);
}

/** @param {Server.Snapshot} snapshot @param {Hand} hand */
export function seatControls({ seat, name, characters = [] }, hand) {
  if (seat === "asked") {
    return [heading(`You asked to play ${name}`), button("quiet", "Choose someone else", "", hand.withdraw)];
  }
  const options = characters.map((each) => button("", each, "", () => hand.askForSeat(each)));
  return [
    characters.length > 0 && heading(seat === "absent" ? "Play someone else instead?" : "Who do you play?"),
    make("div.choices", {}, options),
    make("a", { href: "/tv" }, "Just watch, in large type"),
  ];
}

/** @param {Server.PublicQuestion} question @param {Hand} hand */
function rollControls({ dice, formula }, hand) {
  // A single die has a button for each face, which is quicker than a keyboard.
  const sides = Number(/^1?d(\d+)$/.exec(dice)?.[1]);
  const faces = Array.from({ length: sides <= LARGEST_PAD ? sides : 0 }, (_, index) => String(index + 1));
  const label = `What ${dice} shows, with nothing added`;
  const keys = faces.map((face) => button("", face, "", () => hand.answer(face)));
  const pad = make("div.pad", { role: "group", "aria-label": label }, keys);
  pad.style.setProperty("--columns", String([5, 4, 3].find((columns) => sides % columns === 0) ?? 5));
  return [
    make("p.label", {}, formula),
    faces.length ? pad : entry(label, NUMBER, "Send", hand.answer),
    button("main", "Roll for me", "", () => hand.answer("roll")),
  ];
}

/** @param {Server.PublicQuestion} question @param {Hand} hand */
export function questionControls(question, hand) {
  const options = question.buttons.map(({ name, detail }) => button("", name, detail, () => hand.answer(name)));
  const about = question.about && make("p.label", {}, question.about);
  const answers = question.dice ? rollControls(question, hand) : [make("div.choices", {}, options)];
  return [about, heading(question.prompt), ...answers];
}

/** @param {string} kind @param {Server.Button} option @param {Set<string>} chosen In the order of the taps. */
function toggle(kind, { name, detail }, chosen) {
  /** @param {Event} event */
  const flip = ({ currentTarget }) => {
    if (!chosen.delete(name)) chosen.add(name);
    /** @type {Element} */ (currentTarget).setAttribute("aria-pressed", String(chosen.has(name)));
  };
  return button(kind, name, detail, flip, { "aria-pressed": "false" });
}

/** @param {string[]} ways @param {string} chosen */
function wayControls(ways, chosen) {
  const options = ways.map((way) =>
    make("label", {}, make("input", { type: "radio", name: "way", value: way, checked: way === chosen }), way),
  );
  return ways.length > 1 && make("div.ways", { role: "radiogroup", "aria-label": "With" }, options);
}

/** @param {Draft} draft @param {Server.SheetLine[]} budgets @param {Hand} hand */
export function stepControls(draft, budgets, hand) {
  const step = draft.steps[draft.steps.length - 1];
  const back = button("quiet", "Back", "", () => hand.back(draft));
  const title = [make("p.label", {}, draft.action.name), heading(step.question)];
  if (step.kind === "number") {
    const typed = entry("A number", NUMBER, "Send", (text) => hand.step(draft, { number: Number(text) }));
    const usual = button("main", step.blank, "", () => hand.step(draft, {}));
    return [...title, meters(budgets), typed, pair(back, usual)];
  }
  const ways = wayControls(step.ways, draft.several?.way || step.ways[0]);
  const way = () => (ways ? [...ways.querySelectorAll("input")] : []).find((each) => each.checked)?.value ?? "";
  /** @param {string[]} names */
  const take = (names) => hand.step(draft, { names, way: way() });
  /** @param {string} name */
  const kindOf = (name) => (step.friends.includes(name) ? "friend" : "");
  if (step.kind === "several" || draft.several) {
    const chosen = new Set();
    const toggles = step.buttons.map((each) => toggle(kindOf(each.name), each, chosen));
    const done = button("main", "Go", "", () => take([...chosen]));
    return [...title, ways, make("div.choices", {}, toggles), pair(back, done)];
  }
  const singles = step.buttons.map(({ name, detail }) => button(kindOf(name), name, detail, () => take([name])));
  const mayBeSeveral = step.kind === "targets" && singles.length > 1;
  const more = mayBeSeveral && button("quiet", "Several…", "", () => hand.chooseSeveral(draft, way()));
  return [...title, ways, make("div.choices", {}, singles), pair(back, more)];
}

/** @param {Server.Snapshot} snapshot @param {Hand} hand */
export function turnControls({ rolls = [], offers = [], actions = [], waiting, can_withdraw }, hand) {
  const ranked = ["main", "", "last"].flatMap((look) => actions.filter((action) => action.look === look));
  const buttons = ranked.map((action) => button(action.look, action.name, "", () => hand.begin(action)));
  return [
    rolls.length > 0 && make("p.label", {}, `You rolled: ${rolls.join(" · ")}`),
    waiting && make("p.label", {}, "Sent to the GM"),
    waiting && heading(waiting),
    can_withdraw && button("quiet", "Take it back", "", hand.withdraw),
    ...offers.map((offer) => button("offer", offer, "", () => hand.takeOffer(offer))),
    buttons.length > 0 && make("div.actions", {}, buttons),
  ];
}
