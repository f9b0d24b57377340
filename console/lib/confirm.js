// Every write goes through here: show what will change, ask, send, and say what happened.

import { Problem, session } from "./api.js";
import { sentence } from "./audit.js";
import { form, input, refuseAt } from "./controls.js";
import { fill, h } from "./dom.js";
import { plural } from "./format.js";
import { Intent, LANDED } from "./intent.js";
import { refresh } from "./route.js";
import { button, failure, muted, note, time } from "./widgets.js";

/** @import { Entry, News } from "./audit.js" */
/** @import { Child } from "./dom.js" */
/** @import { Fields, Rehearsed } from "./intent.js" */
/** @import { Player } from "./player.js" */
/**
 * @template {Rehearsed} Preview
 * @typedef {object} Question
 * @property {string} title
 * @property {Player | { news: News }} about Whose account it changes, or else what would make the page stale.
 * @property {string} door
 * @property {string | null} [idField] By default `request_id`. Null for a door that only sets a state, and so has no id and no preview.
 * @property {boolean} [takesSeen] The door itself refuses if support has done something that the reader was not shown.
 * @property {() => Fields} [fields]
 * @property {Record<string, HTMLElement | false>} [inputs] Labelled, by the field that each fills. A checkbox renews the preview.
 * @property {(preview: Preview) => Child | Promise<Child>} describe It throws to rule the write out.
 * @property {string} verb
 * @property {boolean} [danger]
 * @property {(answer: Preview["answer"]) => string} done
 */

const NOTICE_MS = 10_000;
const NEWS_LISTED = 5;
const REPEAT = `${LANDED} Going on does it a second time.`;

/** A button that a read key sees disabled. @param {string} label @param {() => unknown} act @param {string} [style] */
export function writeButton(label, act, style) {
  const disabled = session.operator?.access !== "full";
  return button(label, act, { class: style, disabled, title: disabled && "This key is read-only" });
}

/** @template {Rehearsed} Preview @param {Question<Preview>} question */
export function confirm(question) {
  if (document.querySelector("dialog")) return;
  const { title, about, door, idField = "request_id", fields = () => ({}), inputs = {}, verb } = question;
  const player = "target" in about ? about : null;
  const intent = new Intent(door, player?.target ?? {}, idField);
  const [stale, outcome] = [h("div"), h("div", { class: "outcome" })];
  const effects = h("div", {}, muted("Working out what will change…"));
  const asked = h("fieldset", { onchange }, Object.values(inputs));
  const cancel = button("Cancel", () => dialog.close(), { autofocus: true });
  const yes = h("button", { class: question.danger ? "danger solid" : "primary" }, verb);
  const whose = player && h("p", {}, player.name, " · realm ", player.target.realm, " · ", player.account_id);
  const head = h("header", {}, h("h2", { id: "question" }, title), whose);
  const body = h("div", { class: "preview" }, stale, effects, asked);
  const dialog = h(
    "dialog",
    { "aria-labelledby": "question", oncancel, onclose },
    form(submit, head, body, h("footer", {}, outcome, cancel, yes)),
  );
  let [isPageStale, newestSeen, loads] = [false, player?.seen ?? 0, 0];

  /** Warns of what support has done since the page was opened. Returns whether any of that is new to the reader. */
  async function hasNews() {
    const entries = (await about.news()).filter((entry) => !entry.content.text.includes(intent.id));
    if (!entries.length || entries[0].id === newestSeen) return false;
    [isPageStale, newestSeen] = [true, entries[0].id];
    fill(stale, caution("I have read this, and want to go on", listOfNews(entries)));
    dialog.scrollTo(0, 0);
    return true;
  }

  async function load() {
    const turn = ++loads;
    yes.disabled = true;
    try {
      await hasNews();
      const preview = /** @type {Preview} */ (idField && (await intent.preview(fields())));
      const described = await question.describe(preview);
      if (turn !== loads) return;
      fill(effects, intent.isRepeat && caution("Do it a second time", REPEAT), described);
      yes.disabled = false;
    } catch (error) {
      if (turn !== loads) return;
      const canPass = error instanceof Problem && !error.isRefusal;
      isPageStale ||= !canPass;
      fill(effects, failure(error, canPass ? load : undefined));
    }
  }

  async function submit() {
    if (yes.disabled) return;
    asked.disabled = yes.disabled = cancel.disabled = true;
    fill(outcome);
    try {
      const seen = question.takesSeen ? newestSeen : undefined;
      if (!(await hasNews())) return finish(await intent.send({ ...fields(), seen }));
      release();
      if (!intent.isUnanswered) await load();
    } catch (error) {
      release();
      report(error);
      if (error instanceof Problem && error.code === "version_conflict") await load();
    }
  }

  function release() {
    // An edit after an unanswered attempt would make it another write.
    asked.disabled = intent.isUnanswered;
    yes.disabled = cancel.disabled = false;
  }

  /** @param {Preview["answer"]} answer */
  function finish(answer) {
    const twice = answer.replayed ? "An earlier attempt had gone through, and nothing was done twice. " : "";
    notify(twice + question.done(answer));
    isPageStale = true;
    if (dialog.open) dialog.close();
    else refresh();
  }

  /** @param {unknown} error */
  function report(error) {
    const advice = intent.isUnanswered
      ? "It may have gone through. Trying again is safe."
      : "Nothing was changed.";
    const message = `${error instanceof Error ? error.message : error} ${advice}`;
    const field = error instanceof Problem && error.field && inputs[error.field];
    if (!dialog.open) document.querySelector("main .page")?.prepend(failure(`${title} ${message}`));
    else if (field) refuseAt(field, message);
    else fill(outcome, failure(message));
    if (intent.isUnanswered) [yes.textContent, cancel.textContent] = ["Try again", "Close"];
  }

  /** @param {Event} event */
  function onchange({ target }) {
    if (target instanceof HTMLInputElement && target.type === "checkbox") load();
  }

  /** @param {Event} event */
  function oncancel(event) {
    if (cancel.disabled) event.preventDefault();
  }

  function onclose() {
    dialog.remove();
    if (isPageStale || intent.isUnanswered) refresh();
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

/** A warning that must be ticked before the write is sent. @param {string} consent @param {Child} warning */
export function caution(consent, warning) {
  const tick = input({ type: "checkbox", required: true, "data-rule": "Tick this to go on, or cancel." });
  return note("warn", h("div", { class: "caution" }, warning, h("label", { class: "check" }, tick, consent)));
}

/** @param {Entry[]} entries */
function listOfNews(entries) {
  const lines = entries
    .slice(0, NEWS_LISTED)
    .map((entry) => [h("strong", {}, sentence(entry)), ` (${entry.actor}, `, time(entry.at), " UTC)"]);
  const rest = entries.length - lines.length;
  return [
    "This page is out of date. Since it was opened, support has done this:",
    consequences(...lines, rest > 0 && `${plural(rest, "earlier action")}, which Audit lists`),
  ];
}

/** @param {string} message */
function notify(message) {
  const notice = h("p", {}, message);
  notice.addEventListener("click", () => notice.remove());
  document.getElementById("notices")?.replaceChildren(notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}
