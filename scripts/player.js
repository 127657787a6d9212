// What scripts/browser_players.py looks at the page with.
const controls = document.getElementById("controls");
const textOf = (selector) => (document.querySelector(selector) || { innerText: "" }).innerText.replace(/\s+/g, " ").trim();
const nameOf = (button) => (button.querySelector("span") || button).textContent;
const isSettled = () => controls && !controls.hasAttribute("aria-disabled");

/** The middle of the button or link of that name, scrolled to if it must be. */
function spotOf(name) {
  const named = [...document.querySelectorAll("button:enabled, a")].filter((each) => nameOf(each) === name);
  const button = named.find((each) => each.getClientRects().length);
  if (!button) return null;
  button.scrollIntoView({ block: "nearest" });
  const { left, top, width, height } = button.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

function put(selector, value) {
  const field = controls.querySelector(selector);
  if (!field) return false;
  field.value = value;
  field.dispatchEvent(new Event("change"));
  return field.value === value;
}

/** Whether all of it is on the screen, with nothing to scroll. */
function isWhollyInView(selector) {
  const element = document.querySelector(selector);
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight + 1 && element.scrollHeight <= element.clientHeight + 1;
}
