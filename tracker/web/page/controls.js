// What a player can tap. `hand` does what they ask: see app.js.

import { button, make } from "./dom.js";
import { meters } from "./sheet.js";

const FOREMOST = ["attack", "cast", "invest"];
const LARGEST_PAD = 20;

const heading = (text) => make("h2", { tabindex: -1 }, text);
const choices = (...buttons) => make("div.choices", {}, buttons.flat());
const pair = (...buttons) => make("div.pair", {}, buttons);

/** One field and its button. */
function entry(label, attributes, submit, onText) {
  const input = make("input", { id: "typed", autocomplete: "off", required: true, ...attributes });
  const onsubmit = (event) => {
    event.preventDefault();
    onText(input.value);
  };
  const go = make("button", { type: "submit" }, submit);
  return make("form", { onsubmit }, make("label", { for: "typed" }, label), pair(input, go));
}

const NUMBER = { inputmode: "numeric", pattern: "[0-9]{1,6}", title: "A whole number" };

export function codeControls(hand) {
  const code = { class: "code", autocapitalize: "characters", autocorrect: "off", spellcheck: "false", maxlength: 12 };
  return entry("The code on the GM's screen", code, "Join", hand.enter);
}

export function seatControls({ seat, name, characters = [] }, hand) {
  if (seat === "asked") {
    return [heading(`You asked to play ${name}`), button("quiet", "Choose someone else", "", hand.withdraw)];
  }
  return [
    characters.length > 0 && heading(seat === "absent" ? "Play someone else instead?" : "Who do you play?"),
    choices(characters.map((each) => button("", each, "", () => hand.askForSeat(each)))),
    make("a", { href: "/tv" }, "Just watch, in large type"),
  ];
}

/** A single die has a button for each face, which is quicker than a keyboard. */
function rollControls({ dice, formula }, hand) {
  const sides = Number(/^1?d(\d+)$/.exec(dice)?.[1]);
  const faces = Array.from({ length: sides <= LARGEST_PAD ? sides : 0 }, (_, index) => String(index + 1));
  const label = `What ${dice} shows, with nothing added`;
  const keys = faces.map((face) => button("", face, "", () => hand.answer(face)));
  const pad = make("div.pad", { role: "group", "aria-label": label }, keys);
  pad.style.setProperty("--columns", [5, 4, 3].find((columns) => sides % columns === 0) ?? 5);
  return [
    make("p.label", {}, formula),
    faces.length ? pad : entry(label, NUMBER, "Send", hand.answer),
    button("main", "Roll for me", "", () => hand.answer("roll")),
  ];
}

export function questionControls(question, hand) {
  const options = question.buttons.map(({ name, detail }) => button("", name, detail, () => hand.answer(name)));
  const about = question.about && make("p.label", {}, question.about);
  return [about, heading(question.prompt), ...(question.dice ? rollControls(question, hand) : [choices(options)])];
}

/** `chosen` keeps the order of the taps, which says which hand takes whom. */
function toggle(kind, { name, detail }, chosen) {
  const flip = ({ currentTarget }) => {
    if (!chosen.delete(name)) chosen.add(name);
    currentTarget.setAttribute("aria-pressed", chosen.has(name));
  };
  return button(kind, name, detail, flip, { "aria-pressed": "false" });
}

function wayControls(ways, chosen) {
  const options = ways.map((way) =>
    make("label", {}, make("input", { type: "radio", name: "way", value: way, checked: way === chosen }), way),
  );
  return ways.length > 1 && make("div.ways", { role: "radiogroup", "aria-label": "With" }, options);
}

export function stepControls({ label, steps, several }, sheet, hand) {
  const step = steps.at(-1);
  const back = button("quiet", "Back", "", hand.back);
  const title = [make("p.label", {}, label), heading(step.question)];
  if (step.kind === "number") {
    const take = (text) => hand.step({ number: Number(text) });
    const usual = button("main", step.blank === "all" ? "All I can" : step.blank, "", () => hand.step({}));
    return [...title, meters(sheet.budgets), entry("A number", NUMBER, "Send", take), pair(back, usual)];
  }
  const ways = wayControls(step.ways, several?.way || step.ways[0]);
  const way = () => (ways ? ways.querySelector(":checked").value : "");
  const take = (names) => hand.step({ names, way: way() });
  const kindOf = (name) => (step.friends.includes(name) ? "friend" : "");
  if (step.kind === "several" || several) {
    const chosen = new Set();
    const toggles = step.buttons.map((each) => toggle(kindOf(each.name), each, chosen));
    const done = button("main", "Go", "", () => take([...chosen]));
    return [...title, ways, choices(toggles), pair(back, done)];
  }
  const singles = step.buttons.map(({ name, detail }) => button(kindOf(name), name, detail, () => take([name])));
  const more = button("quiet", "Several…", "", () => hand.chooseSeveral(way()));
  return [...title, ways, choices(singles), pair(back, step.kind === "targets" && singles.length > 1 && more)];
}

export function turnControls({ rolls = [], offers = [], actions = [], waiting, can_withdraw }, hand) {
  const kindOf = (verb) => (FOREMOST.includes(verb) ? "main" : verb === "next" ? "last" : "");
  const ranked = ["main", "", "last"].flatMap((kind) => actions.filter(({ verb }) => kindOf(verb) === kind));
  return [
    rolls.length > 0 && make("p.label", {}, `You rolled: ${rolls.join(" · ")}`),
    waiting && make("p.label", {}, "Sent to the GM"),
    waiting && heading(waiting),
    can_withdraw && button("quiet", "Take it back", "", hand.withdraw),
    ...offers.map((offer) => button("offer", offer, "", () => hand.takeOffer(offer))),
    ranked.length > 0 &&
      make(
        "div.actions",
        {},
        ranked.map(({ name, verb }) => button(kindOf(verb), name, "", () => hand.begin(name, verb))),
      ),
  ];
}
