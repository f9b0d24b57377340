// Buttons and forms that ask something of the server. Each is off until its answer comes, so that a
// double tap buys once.

/** @import { Child, Props } from "./dom.js" */
import { redraw } from "../game.js";
import { attempt } from "../lane.js";
import { h } from "./dom.js";
import { button } from "./parts.js";

/** @type {Set<string>} */
const waiting = new Set();

/**
 * @param {string} key
 * @param {() => unknown} request
 */
async function send(key, request) {
  waiting.add(key);
  redraw();
  await attempt(request);
  waiting.delete(key);
  redraw();
}

/**
 * @param {string} key Tells this request from every other.
 * @param {Child | Child[]} label
 * @param {() => unknown} request
 * @param {Props} [props]
 */
export function requestButton(key, label, request, props = {}) {
  return button(label, () => send(key, request), { ...props, disabled: props.disabled || waiting.has(key) });
}

/**
 * @param {string} label Of the form, and of its button.
 * @param {(values: Record<string, string>) => unknown} request
 * @param {Child[]} fields
 */
export function requestForm(label, request, ...fields) {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    void send(label, async () => {
      await request(
        Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)])),
      );
      form.reset();
    });
  }
  const props = { class: "card form", method: "post", "aria-label": label, "data-key": label, onsubmit };
  return h("form", props, fields, h("button", { disabled: waiting.has(label) }, label));
}

/**
 * @param {string} label
 * @param {Props} props
 */
export const field = (label, props) => h("label", {}, label, h("input", { required: true, ...props }));
