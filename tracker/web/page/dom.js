// Building the page. Strings only ever become text nodes, so nobody's words can become markup.

/** @typedef {Node | string | false | null | undefined} Child One that is false or empty is left out. */
/** @typedef {Record<string, string | number | boolean | ((event: Event) => void)>} Attributes */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Element} element @param {(Child | Child[])[]} children */
function fill(element, children) {
  for (const child of children) {
    if (Array.isArray(child)) fill(element, child);
    else if (child) element.append(child);
  }
}

/** @param {string} tag Such as "li.row.down". @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function make(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".").filter(Boolean);
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key.replace(/^on/, ""), value);
    else if (value !== false) element.setAttribute(key, String(value));
  }
  fill(element, children);
  return element;
}

/** @type {(kind: string, name: string, detail: string, onclick: (event: Event) => void, more?: Attributes) => HTMLElement} */
export function button(kind, name, detail, onclick, more = {}) {
  const small = detail && make("small", {}, detail);
  return make(`button.${kind}`, { type: "button", onclick, ...more }, make("span", {}, name), small);
}

/** @type {(now: number, most: number, tone: string) => Node} A screen reader skips it, since figures say the same. */
export function gauge(now, most, tone) {
  const part = make(`span.${tone}`, {});
  part.style.width = `${Math.max(0, Math.min(100, (100 * now) / (most || 1)))}%`;
  return make("span.gauge", { "aria-hidden": true }, part);
}

const drawnFrom = new WeakMap();

/**
 * Rebuilds only if the facts have changed, which keeps focus and half-typed text. Returns whether it did.
 * @type {(element: Element, facts: unknown, build: () => Child | Child[]) => boolean}
 */
export function redraw(element, facts, build) {
  const key = JSON.stringify([facts]);
  if (drawnFrom.get(element) === key) return false;
  drawnFrom.set(element, key);
  element.textContent = "";
  fill(element, [build()]);
  return true;
}
