// Buttons and forms that ask something of the server. Each is off until its answer comes.

/** @import { Child, Props } from "./dom.js" */
import { redraw } from "../game.js";
import { refresh } from "../records.js";
import { h } from "./dom.js";
import { button } from "./parts.js";
import { complain } from "./toasts.js";

/** @type {Set<string>} */
const waiting = new Set();

/**
 * Do what the player asked of the server, and show either the refusal or what changed.
 * @param {string} key
 * @param {() => unknown} request
 * @param {() => unknown} [after]
 */
async function send(key, request, after = refresh) {
  waiting.add(key);
  const asking = (async () => request())();
  redraw();
  await asking.catch(complain);
  await after();
  waiting.delete(key);
  redraw();
}

/**
 * @param {string} key Tells this request from every other.
 * @param {Child | Child[]} label
 * @param {() => unknown} request
 * @param {Props} [props]
 * @param {() => unknown} [after] By default, the records are read again.
 */
export function requestButton(key, label, request, props = {}, after) {
  const element = button(label, () => send(key, request, after), {
    ...props,
    disabled: props.disabled || waiting.has(key),
  });
  // With another price or purpose it is a new button, and base.css has a new one ignore a tap that was on its way.
  element.classList.add("weighty");
  element.dataset.key = `${key} ${element.textContent}`;
  return element;
}

/**
 * A move in a contest. It changes none of the records, and no read may hold up the next move.
 * @param {string} label
 * @param {() => unknown} request
 * @param {Props} [props]
 */
export const moveButton = (label, request, props) => requestButton("move", label, request, props, () => {});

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
