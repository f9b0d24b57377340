// A flag's note, with the names of items in place of their uids.

import { call, ifPresent } from "./api.js";
import { h } from "./dom.js";
import { playerHref } from "./route.js";
import { clipped } from "./widgets.js";

/**
 * @typedef {{ account: string, realm: string }} Target
 * @typedef {Record<string, string>} Names Of items, by uid.
 * @typedef {{ uid: string, name: string | null }[]} Items
 */

// Only an item that the server minted has a name, and its uid has this form.
const MINTED = /\b[a-z2-7]{20}\b/g;
const UIDS_ASKED = 100;

/** @param {Target} target @param {string} note @param {Names} names */
export function withNames({ account, realm }, note, names) {
  const pieces = note.split(/(\w+)/);
  if (!pieces.some((piece) => Object.hasOwn(names, piece))) return clipped(note);
  return pieces.map((uid) =>
    Object.hasOwn(names, uid)
      ? h("a", { href: playerHref(account, "items", { realm, search: uid }), title: uid }, names[uid])
      : uid,
  );
}

/** Of the items in these notes. An account that has been deleted has none. @param {Target} target @param {string[]} notes */
export async function namesIn(target, notes) {
  const wanted = [...new Set(notes.join(" ").match(MINTED))];
  /** @type {Names} */
  const names = {};
  for (let start = 0; start < wanted.length; start += UIDS_ASKED) {
    const uids = wanted.slice(start, start + UIDS_ASKED).join();
    /** @type {{ rows: Items, pending: Items, tombs: Items } | null} */
    const found = await ifPresent(call("inv", { ...target, uids }));
    for (const { uid, name } of found ? [...found.rows, ...found.pending, ...found.tombs] : []) {
      if (name) names[uid] = name;
    }
  }
  return names;
}
