// What a player can tap. `hand` does what they ask: see hand.js.

import { button, make } from "./dom.js";
import { meters } from "./sheet.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @import { Draft, Hand } from "./hand.js" */

const MOST_IN_TWO_COLUMNS = 6;

/** @param {string} text */
const heading = (text) => make("h2", { tabindex: -1 }, text);
/** @param {Child[]} buttons */
const pair = (...buttons) => make("div.pair", {}, buttons);

/** @param {Server.Button[]} options @param {(option: Server.Button) => Node} build */
function choices(options, build) {
  const isWordy = options.some(({ detail }) => detail.length > 18);
  const look = isWordy ? "wordy" : options.length > MOST_IN_TWO_COLUMNS ? "many" : "";
  return options.length > 0 && make(`div.choices.${look}`, {}, options.map(build));
}

/** @type {(label: string, attributes: Attributes, submit: string, onText: (text: string) => void) => Node} */
function entry(label, attributes, submit, onText) {
  const input = /** @type {HTMLInputElement} */ (make("input", { id: "typed", autocomplete: "off", ...attributes }));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    onText(input.value.trim());
  };
  const go = make("button", { type: "submit" }, submit);
  return make("form", { onsubmit }, make("label", { for: "typed" }, label), pair(input, go));
}

/** @param {Hand} hand */
export function codeControls(hand) {
  const code = { class: "code", autocapitalize: "characters", autocorrect: "off", spellcheck: "false", maxlength: 12 };
  return entry("The code on the GM's screen", code, "Join", (text) => hand.enter(text));
}

/** @param {Server.Snapshot} snapshot @param {Hand} hand */
export function seatControls({ seat, number, characters = [], taken = [] }, hand) {
  if (seat === "asked") {
    return [
      heading(`The GM sees you as phone ${number}`),
      button("quiet", "Choose someone else", "", () => hand.withdraw()),
    ];
  }
  const options = characters.map((name) => ({ name, detail: taken.includes(name) ? "has a seat already" : "" }));
  return [
    characters.length > 0 && heading(seat === "absent" ? "Play someone else instead?" : "Who do you play?"),
    choices(options, ({ name, detail }) => button("", name, detail, () => hand.askForSeat(name))),
    make("a", { href: "/tv" }, "Just watch, in large type"),
  ];
}

/** @param {Server.PublicQuestion} question @param {Hand} hand */
function rollControls({ prompt, dice, formula, faces }, hand) {
  const label = `What ${dice} shows, with nothing added`;
  /** @param {string} text */
  const give = (text) => hand.answer(text, `${prompt}: ${text}`);
  const keys = faces.map(String).map((face) => button("", face.replace("-", "−"), "", () => give(face)));
  const pad = make("div.pad", { role: "group", "aria-label": label }, keys);
  const columns = keys.length > 12 ? 7 : [6, 5, 4, 3].find((each) => keys.length % each === 0) || 6;
  pad.style.setProperty("--columns", String(columns));
  return [
    make("p.label", {}, formula),
    // A telephone's keypad has a plus, for those who give each die.
    keys.length ? pad : entry(label, { inputmode: "tel" }, "Send", give),
    button("main", "Roll for me", "", () => hand.answer("roll", prompt)),
  ];
}

/** @param {Server.PublicQuestion} question @param {Hand} hand */
export function questionControls(question, hand) {
  const about = question.about && make("p.label", {}, question.about);
  if (question.dice) return [about, heading(question.prompt), ...rollControls(question, hand)];
  /** @param {Server.Button} option */
  const answer = ({ name, detail }) => button("", name, detail, () => hand.answer(name, `You chose ${name}`));
  return [about, heading(question.prompt), choices(question.buttons, answer)];
}

/** @param {Server.Asked} step @param {string} name */
const kindOf = (step, name) => (step.friends.includes(name) ? "friend" : "");
/** @param {Server.Asked} step @param {Server.Button} option */
const detailOf = (step, { name, detail }) => detail || kindOf(step, name);

/** @param {Server.Asked} step @param {Server.Button} option @param {Set<string>} chosen @param {Hand} hand */
function toggle(step, option, chosen, hand) {
  const tick = make("i", { "aria-hidden": true });
  const flip = () => {
    if (!chosen.delete(option.name)) chosen.add(option.name);
    element.setAttribute("aria-pressed", String(chosen.has(option.name)));
    tick.textContent = chosen.has(option.name) ? "✓" : "";
    hand.complain("");
  };
  const kind = kindOf(step, option.name);
  const element = button(kind, option.name, detailOf(step, option), flip, { "aria-pressed": "false" });
  element.prepend(tick);
  return element;
}

/** @param {Server.Asked} step @param {string[]} ways @param {Hand} hand @param {() => void} onChange */
function wayControl(step, ways, hand, onChange) {
  /** @param {string} way */
  const words = (way) => [way, step.notes[way]].filter(Boolean).join(" · ");
  if (ways.length < 2) return ways.length > 0 && make("p.label", {}, `With ${words(ways[0])}`);
  const options = ways.map((way) => make("option", { value: way, selected: way === hand.wayAmong(ways) }, words(way)));
  /** @param {Event} event */
  const onchange = ({ target }) => {
    hand.way = /** @type {HTMLSelectElement} */ (target).value;
    onChange();
  };
  return make("label.way", {}, "With", make("select", { onchange }, options));
}

/** @param {Draft} draft @param {Server.Asked} step @param {Node} back @param {Hand} hand */
function severalControls(draft, step, back, hand) {
  const ways = step.ways.filter((way) => way in step.several);
  const chosen = new Set();
  const go = () => {
    if (chosen.size || step.kind === "several") hand.step(draft, { names: [...chosen], way: hand.wayAmong(ways) });
    else hand.complain("Choose someone.");
  };
  return [
    wayControl(step, ways, hand, () => {}),
    choices(step.buttons, (option) => toggle(step, option, chosen, hand)),
    pair(back, button("main", "Go", "", go)),
  ];
}

/** @param {Draft} draft @param {Server.Asked} step @param {Node} back @param {Hand} hand */
function singleControls(draft, step, back, hand) {
  const foot = pair();
  const drawFoot = () => {
    const way = hand.wayAmong(step.ways);
    foot.textContent = "";
    foot.append(back);
    if (step.kind === "targets" && step.buttons.length > 1 && way in step.several) {
      foot.append(button("quiet", "Several…", step.several[way], () => hand.chooseSeveral(draft)));
    }
  };
  drawFoot();
  /** @param {Server.Button} option */
  const single = (option) =>
    button(kindOf(step, option.name), option.name, detailOf(step, option), () =>
      hand.step(draft, { names: [option.name], way: hand.wayAmong(step.ways) }),
    );
  return [wayControl(step, step.ways, hand, drawFoot), choices(step.buttons, single), foot];
}

/** @param {Draft} draft @param {Hand} hand */
export function stepControls(draft, hand) {
  const step = draft.steps[draft.steps.length - 1];
  const back = button("quiet", "Back", "", () => hand.back(draft));
  const title = make("h2", { tabindex: -1 }, make("span.label", {}, `${draft.action.name} `), step.question);
  if (step.kind === "several" || draft.isSeveral) return [title, ...severalControls(draft, step, back, hand)];
  if (step.kind !== "number") return [title, ...singleControls(draft, step, back, hand)];
  /** @param {string} text */
  const give = (text) =>
    /^\d{1,6}$/.test(text) ? hand.step(draft, { number: Number(text) }) : hand.complain("Give a whole number.");
  const usual = button("main", step.blank, "", () => hand.step(draft, {}));
  return [title, meters(step.budgets), entry("A number", { inputmode: "numeric" }, "Send", give), pair(back, usual)];
}

/** @param {Server.Snapshot} snapshot @param {Hand} hand */
export function turnControls({ offers = [], actions = [], waiting }, hand) {
  /** @param {string} look */
  const buttons = (look) =>
    actions
      .filter((action) => action.look === look)
      .map((action) => button(look, action.name, action.detail, () => hand.begin(action)));
  const usual = [...buttons("main"), ...buttons("")];
  return [
    waiting && make("p.label", {}, "Sent to the GM"),
    waiting && heading(waiting),
    waiting && usual.length > 0 && make("p.label", {}, "You can add to it:"),
    ...offers.map((offer) => button("offer", offer, "", () => hand.takeOffer(offer))),
    usual.length > 0 && make("div.actions", {}, usual),
    ...buttons("last"),
    waiting && button("quiet", "Take it back", "", () => hand.withdraw()),
  ];
}
