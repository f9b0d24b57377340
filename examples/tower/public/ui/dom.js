// Just enough of a view library. A string always becomes text, so a player's words are never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | boolean | undefined | ((event: Event) => unknown)>} Props */

const HANDLERS = /** @type {const} */ (["onclick", "onsubmit"]);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} props Attributes, and the handlers in HANDLERS.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, props = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (typeof value === "string") element.setAttribute(name, value);
    else if (value) element.setAttribute(name, "");
  }
  element.append(...nodes(children.flat()));
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Make `parent` hold `children`, keeping the elements that are already there. Drawing after every fight
 * then disturbs no focus, typed text or animation. An element whose `data-key` differs is replaced.
 * @param {Node} parent
 * @param {Child[]} children
 */
export function show(parent, children) {
  const wanted = nodes(children);
  for (const extra of [...parent.childNodes].slice(wanted.length)) extra.remove();
  wanted.forEach((next, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.appendChild(next);
    else if (old instanceof HTMLElement && next instanceof HTMLElement && alike(old, next)) update(old, next);
    else if (!old.isEqualNode(next)) old.replaceWith(next);
  });
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} next
 */
const alike = (old, next) => old.tagName === next.tagName && old.dataset.key === next.dataset.key;

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} next
 */
function update(old, next) {
  for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes)
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  for (const name of HANDLERS) Object.assign(old, { [name]: next[name] });
  show(old, [...next.childNodes]);
}

/** @param {Child[]} children */
const nodes = (children) =>
  children.flatMap((child) => (typeof child === "string" ? new Text(child) : child || []));

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
