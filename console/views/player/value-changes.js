// Which saves changed the value at `?pointer=`.

import { call } from "../../lib/api.js";
import { writeButton } from "../../lib/confirm.js";
import { form, input } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { go } from "../../lib/route.js";
import { table } from "../../lib/table.js";
import { badge, button, card, code, failure, muted, time, twoLines } from "../../lib/widgets.js";
import { sideOf } from "./diff.js";
import { rollBack } from "./history-actions.js";
import { diffLink, saveLink } from "./versions.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Dated } from "./versions.js" */
/**
 * @typedef {Dated & { before: string | null, after: string | null, exact: boolean, since: Dated | null }} Change
 * @typedef {{ changes: Change[], reached: Dated | null, value: string | null, damaged: number, next: string | null }} Page
 */

// How many pages with no change in them are read before the reader is asked whether to go on.
const QUIET_PAGES = 5;

/** @param {Player} player @param {string | null} pointer */
export async function valueChanges(player, pointer) {
  const wanted = input({
    id: "pointer",
    type: "search",
    "aria-label": "JSON Pointer",
    placeholder: "/bag/3/level",
    maxlength: 1000,
    value: pointer,
  });
  const ask = () => go(player.href("history", { pointer: wanted.value }));
  return card(
    "Which save changed a value?",
    {
      about: "Type a JSON Pointer, or click a path in a diff.",
      tools: form(ask, wanted, h("button", {}, "Trace")),
    },
    pointer && (await search(player, pointer)),
  );
}

/** @param {Player} player @param {string} pointer */
async function search(player, pointer) {
  const [list, foot] = [h("div", { class: "diff" }), h("div")];
  /** @type {Page} */
  let found = { changes: [], reached: null, value: null, damaged: 0, next: null };
  const further = button("Look further back", look);

  async function look() {
    const shown = found.changes.length;
    let problem = null;
    further.disabled = true;
    try {
      for (let pages = 0; pages < QUIET_PAGES && found.changes.length === shown; pages++) {
        /** @type {Page} */
        const page = await call("changes", { ...player.target, pointer, cursor: found.next });
        const changes = [...found.changes, ...page.changes];
        found = { ...page, changes, damaged: found.damaged + page.damaged };
        if (!page.next) break;
      }
    } catch (error) {
      problem = failure(error);
    }
    further.disabled = false;
    if (found.changes.length || !problem) fill(list, rows(player, found.changes));
    fill(foot, reach(found), problem, found.next && h("div", { class: "more" }, further));
  }

  await look();
  return [list, foot];
}

/** @param {Player} player @param {Change[]} changes */
function rows(player, changes) {
  /** @param {Change} change */
  function actions({ since, ...change }) {
    return (
      since && [
        diffLink(player, since, change),
        writeButton("Roll back to before", () => rollBack(player, since), "danger"),
      ]
    );
  }

  return table(
    [
      ["Changed in", (change) => version(player, change)],
      ["Saved (UTC)", saved],
      ["Before", ({ before }) => sideOf("del", before)],
      ["After", ({ after }) => sideOf("ins", after)],
      ["Actions", actions, "actions"],
    ],
    changes,
    "No change was found.",
  );
}

/** @param {Player} player @param {Change} change */
function version(player, change) {
  if (change.exact || !change.since) return saveLink(player, change);
  return twoLines(
    [badge("not exact", "warn"), " ", saveLink(player, change)],
    ["or an earlier one, after ", saveLink(player, change.since)],
  );
}

/** @param {Change} change */
function saved({ exact, since, saved_at }) {
  return exact || !since ? time(saved_at) : twoLines(time(saved_at), ["after ", time(since.saved_at)]);
}

/** @param {Page} found */
function reach({ reached, value, damaged, next }) {
  const lines = [
    reached && [
      `Looked back to version ${reached.ver}, of `,
      time(reached.saved_at),
      " UTC, where it is ",
      value === null ? muted("absent") : code(value),
      next ? ". " : ". Nothing older can be read. ",
    ],
    !!reached?.id &&
      "Past the journal there are only kept copies, so a change that was undone between two does not show. ",
    damaged > 0 &&
      h("strong", { class: "debit" }, `${plural(damaged, "damaged version")} could not be read.`),
  ];
  return lines.some(Boolean) && h("p", { class: "foot" }, lines);
}
