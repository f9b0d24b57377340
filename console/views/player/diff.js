// What the compare door says, as a table.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, plural } from "../../lib/format.js";
import { inPages, pagedTable } from "../../lib/table.js";
import { code, muted, note, twoLines } from "../../lib/widgets.js";
import { sides } from "./versions.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Named } from "./versions.js" */
/**
 * @typedef {{ uid: string, name: string | null, place: string, state: string }} Moved
 * @typedef {{ changes: { path: string, before: string | null, after: string | null }[], came: Moved[], went: Moved[],
 *   more: boolean }} Comparison
 */

const LISTED = 1000;
// The door cuts a path to this length, and what is left of it names another place.
const PATH_LENGTH = 500;

/** With no `newer`, against the current save. @param {Player} player @param {Named} older @param {Named} [newer] @returns {Promise<Comparison>} */
export function compare(player, older, newer) {
  return call("compare", { ...player.target, ...sides(older, newer), limit: LISTED });
}

/** @param {"del" | "ins"} tag @param {string | null} value */
export const sideOf = (tag, value) => (value === null ? muted("absent") : h(tag, {}, value));

/**
 * @param {Comparison} comparison @param {string} from @param {string} to Titles of the two sides.
 * @param {(pointer: string) => string} [hrefOf] Where a click on a path leads.
 */
export async function diff({ changes, came, went, more }, from, to, hrefOf) {
  /** @param {string} path */
  const place = (path) =>
    hrefOf && path.length < PATH_LENGTH
      ? h("a", { href: hrefOf(path), title: "Which save changed this?" }, code(path))
      : code(path);
  return h(
    "div",
    { class: "diff" },
    more && note("warn", `There are more differences than these. Each list stops at ${count(LISTED)}.`),
    await items(went, `only in “${from}”`),
    await items(came, `only in “${to}”`),
    await pagedTable(
      [
        ["Path", (change) => place(change.path)],
        [from, ({ before }) => sideOf("del", before)],
        [to, ({ after }) => sideOf("ins", after)],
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
      ["Item", ({ name, uid }) => (name ? twoLines(name, code(uid)) : code(uid))],
      ["Place", (item) => code(item.place)],
      [
        "State",
        (item) => h("details", {}, h("summary", {}, "Show"), h("small", { class: "mono" }, item.state)),
        "wide",
      ],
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
