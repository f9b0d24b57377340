// A grant in words, for the timeline and the list of grants.

import { h } from "../../lib/dom.js";
import { amounts, plural } from "../../lib/format.js";
import { badge, clipped, code, muted } from "../../lib/widgets.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Raw } from "../../lib/json.js" */
/** @import { Player } from "../../lib/player.js" */
/** @import { Tone } from "../../lib/widgets.js" */
/**
 * @typedef {{ uid: string, id: string | null, name?: string | null }} Named
 * @typedef {Record<string, string>} Names Of items, by uid.
 * @typedef {{ seq: number, gid: string, source: string, state: string, items: Named[], removes: string[],
 *   unlisted: number, currency: Record<string, number>, extra?: Raw }} Grant
 */

/** @type {Record<string, Tone>} */
const TONES = { pending: "info", acked: "good", expired: "warn", revoked: "bad" };

/** @param {Grant} grant */
export const grantState = (grant) => badge(grant.state, TONES[grant.state]);

/** An item that the server did not mint has only its uid. @param {Named} item @param {Names} names */
export const itemName = ({ uid, id, name }, names) =>
  name ?? (Object.hasOwn(names, uid) ? names[uid] : (id ?? uid));

/** @param {Player} player @param {Named} item @param {Names} names */
export function itemLink(player, item, names) {
  return h("a", { href: player.href("items", { search: item.uid }), title: item.uid }, itemName(item, names));
}

/** By name. @param {Named[]} items @param {Names} names */
export function tally(items, names) {
  /** @type {Map<string, Named[]>} */
  const alike = new Map();
  for (const item of items)
    alike.set(itemName(item, names), [...(alike.get(itemName(item, names)) ?? []), item]);
  return alike;
}

/** With a player, each name is a link. @param {Grant} grant @param {Names} names @param {Player} [player] */
export function itemsIn({ items, removes, unlisted }, names, player) {
  /** @param {Named[]} some */
  const spelled = (some) =>
    [...tally(some, names)].map(([name, [first, ...others]]) => {
      if (!others.length) return player ? itemLink(player, first, names) : name;
      const link = player && h("a", { href: player.href("items", { search: name }) }, name);
      return [`${others.length + 1} × `, link ?? name];
    });
  return joined([
    ...spelled(removes.map((uid) => ({ uid, id: null }))).map((each) => ["takes out ", each]),
    ...spelled(items),
    unlisted > 0 && `and ${plural(unlisted, "more item")}`,
  ]);
}

/** @param {Player} player @param {Grant} grant @param {Names} names */
export function grantContents(player, grant, names) {
  const { currency, extra } = grant;
  const rest = [amounts(currency), extra && extra.text !== "{}" && code(clipped(extra.text))];
  return joined([itemsIn(grant, names, player), ...rest]) ?? muted("no item or currency");
}

/** Null if there are none. @param {Child[]} pieces */
function joined(pieces) {
  const some = pieces.filter(Boolean);
  return some.length ? some.map((piece, index) => [index > 0 && ", ", piece]) : null;
}
