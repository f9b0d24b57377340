// What the compare door says, as a table.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, plural } from "../../lib/format.js";
import { inPages, pagedTable } from "../../lib/table.js";
import { code, muted, note } from "../../lib/widgets.js";

/** @import { Player } from "../../lib/player.js" */
/**
 * @typedef {{ uid: string, place: string, state: string }} Moved
 * @typedef {{ changes: { path: string, before: string | null, after: string | null }[], came: Moved[], went: Moved[],
 *   more: boolean }} Comparison
 */

const LISTED = 1000;

/** With no `newer`, against the current save. @param {Player} player @param {number} older @param {number} [newer] @returns {Promise<Comparison>} */
export function compare(player, older, newer) {
  return call("compare", { ...player.target, old: older, new: newer, limit: LISTED });
}

/** The door compares from a kept version, and a rollback goes to one. @param {Comparison} comparison @returns {Comparison} */
export function reversed({ changes, came, went, more }) {
  return {
    changes: changes.map(({ path, before, after }) => ({ path, before: after, after: before })),
    came: went,
    went: came,
    more,
  };
}

/** @param {Comparison} comparison @param {string} from @param {string} to Titles of the two sides. */
export async function diff({ changes, came, went, more }, from, to) {
  return h(
    "div",
    { class: "diff" },
    more && note("warn", `There are more differences than these. Each list stops at ${count(LISTED)}.`),
    await items(went, `only in “${from}”`),
    await items(came, `only in “${to}”`),
    await pagedTable(
      [
        ["Path", (change) => code(change.path)],
        [from, ({ before }) => (before === null ? muted("absent") : h("del", {}, before))],
        [to, ({ after }) => (after === null ? muted("absent") : h("ins", {}, after))],
      ],
      inPages(changes),
      "The two saves are the same.",
    ),
  );
}

/** @param {Moved[]} moved @param {string} where */
async function items(moved, where) {
  if (!moved.length) return null;
  const rows = await pagedTable(
    [
      ["Uid", (item) => code(item.uid)],
      ["Place", (item) => code(item.place)],
      ["State", (item) => h("small", { class: "mono" }, item.state), "wide"],
    ],
    inPages(moved),
    null,
  );
  return h(
    "details",
    { open: moved.length <= 3 },
    h("summary", {}, `${plural(moved.length, "item")} ${where}`),
    rows,
  );
}
