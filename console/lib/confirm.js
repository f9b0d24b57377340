// Every write goes through here: show what will change, ask, send, and say what happened.

import { Problem, session } from "./api.js";
import { form } from "./controls.js";
import { fill, h } from "./dom.js";
import { refresh } from "./route.js";
import { button, failure, muted } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Player } from "./player.js" */
/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Player} [player] Whose account it changes.
 * @property {() => Child | Promise<Child>} preview What will change, and any inputs. Nothing can be sent until it shows, so it throws to rule the write out.
 * @property {string} verb
 * @property {boolean} [danger]
 * @property {() => Promise<{ replayed?: boolean, message: string }>} send
 */

const NOTICE_MS = 10_000;

/** A button that a read key sees disabled. @param {string} label @param {() => unknown} act @param {string} [style] */
export function writeButton(label, act, style) {
  const disabled = session.operator?.access !== "full";
  return button(label, act, { class: style, disabled, title: disabled && "This key is read-only" });
}

/** @param {Question} question */
export function confirm({ title, player, preview, verb, danger, send }) {
  const body = h("fieldset", { class: "preview" });
  const outcome = h("div", { class: "outcome" });
  const cancel = button("Cancel", () => dialog.close(), { autofocus: true });
  const yes = h("button", { class: danger ? "danger solid" : "primary", disabled: true }, verb);
  const whose = player && h("p", {}, player.name, " · realm ", player.target.realm, " · ", player.account_id);
  const head = h("header", {}, h("h2", { id: "question" }, title), whose);
  const dialog = h(
    "dialog",
    { "aria-labelledby": "question", oncancel, onclose },
    form(submit, head, body, h("footer", {}, outcome, cancel, yes)),
  );
  let mayHaveChanged = false;

  async function load() {
    fill(body, muted("Working out what will change…"));
    try {
      fill(body, await preview());
      yes.disabled = false;
    } catch (error) {
      fill(body, failure(error, error instanceof Problem ? load : undefined));
    }
  }

  async function submit() {
    // An edit after an unanswered attempt would make it another write, under another id.
    body.disabled = yes.disabled = cancel.disabled = true;
    fill(outcome);
    try {
      const { replayed, message } = await send();
      notify(
        replayed ? `An earlier attempt had gone through, and nothing was done twice. ${message}` : message,
      );
      mayHaveChanged = true;
      if (dialog.open) dialog.close();
      else refresh();
    } catch (error) {
      mayHaveChanged ||= !(error instanceof Problem && error.isRefusal);
      const advice = mayHaveChanged
        ? "It may have gone through. Trying again is safe."
        : "Nothing was changed.";
      const message = `${error instanceof Error ? error.message : error} ${advice}`;
      if (dialog.open) fill(outcome, failure(message));
      else document.querySelector("main .page")?.prepend(failure(`${title} ${message}`));
      if (mayHaveChanged) [yes.textContent, cancel.textContent] = ["Try again", "Close"];
      body.disabled = mayHaveChanged;
      yes.disabled = cancel.disabled = false;
    }
  }

  /** @param {Event} event */
  function oncancel(event) {
    if (cancel.disabled) event.preventDefault();
  }

  function onclose() {
    dialog.remove();
    if (mayHaveChanged) refresh();
  }

  document.body.append(dialog);
  dialog.showModal();
  load();
}

/** @param {Child[]} lines */
export function consequences(...lines) {
  return h(
    "ul",
    {},
    lines.filter(Boolean).map((line) => h("li", {}, line)),
  );
}

/** @param {string} message */
function notify(message) {
  const notice = h("p", {}, message);
  notice.addEventListener("click", () => notice.remove());
  document.getElementById("notices")?.replaceChildren(notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}
