// Building the page. Strings only ever become text nodes, so nobody's words can become markup.

export const byId = (id) => document.getElementById(id);

/** `tag` may carry classes, as in "li.row.down". A child that is false or empty is left out. */
export function make(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".").filter(Boolean);
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value !== false) element.setAttribute(key, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function button(kind, name, detail, onclick, attributes = {}) {
  const small = detail && make("small", {}, detail);
  return make(`button.${kind}`, { type: "button", onclick, ...attributes }, make("span", {}, name), small);
}

/** It goes beside figures that say the same, so a screen reader skips it. */
export function gauge(now, most, tone) {
  const fill = make(`span.${tone}`, {});
  fill.style.width = `${Math.max(0, Math.min(100, (100 * now) / (most || 1)))}%`;
  return make("span.gauge", { "aria-hidden": true }, fill);
}

const drawnFrom = new WeakMap();

/** Rebuilds only if the facts have changed, which keeps focus and half-typed text. Returns whether it did. */
export function redraw(element, facts, build) {
  const key = JSON.stringify(facts);
  if (drawnFrom.get(element) === key) return false;
  drawnFrom.set(element, key);
  element.replaceChildren(...[build()].flat().filter(Boolean));
  return true;
}
