// How a version is named: to the reader, to a door, and in an address.

import { h } from "../../lib/dom.js";

/** @import { Player } from "../../lib/player.js" */
/** @typedef {{ id?: number | null, ver: number, why?: string }} Named With no `id`, it is in the journal. */
/** @typedef {Named & { saved_at: string }} Dated */

/** These never were the save. The `ver` of each is the one that it was based on. @type {Record<string, string>} */
export const NEVER_STORED = {
  refused: "Refused save",
  conflict: "Losing side of a conflict",
  overruled: "Play that support overruled",
  replaced: "Play that the player gave up",
  displaced: "What the game itself had at a start",
  unsavable: "State that JSON cannot hold",
};

/** @param {Named} version */
export function nameOf({ ver, why = "" }) {
  return why in NEVER_STORED ? `${NEVER_STORED[why]} after ${ver}` : `Version ${ver}`;
}

/** @param {Named} version */
export const which = ({ id, ver }) => (id ? { id } : { ver });

/** The query of a comparison. With no `newer`, it is with the current save. @param {Named} older @param {Named} [newer] */
export function sides(older, newer) {
  return {
    [older.id ? "old" : "old_ver"]: older.id ?? older.ver,
    ...(newer && { [newer.id ? "new" : "new_ver"]: newer.id ?? newer.ver }),
  };
}

/** @param {Player} player @param {Named} version */
export function saveLink(player, version) {
  return h("a", { href: player.href("save", which(version)) }, nameOf(version));
}

/** @param {Player} player @param {Named} older @param {Named} [newer] */
export function diffLink(player, older, newer) {
  return h("a", { class: "button", href: player.href("history", sides(older, newer)) }, "Diff");
}
