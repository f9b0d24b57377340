// A grant in words, for the timeline and the list of grants.

import { h } from "../../lib/dom.js";
import { amounts, plural } from "../../lib/format.js";
import { badge, clipped, code, muted } from "../../lib/widgets.js";

/** @import { Raw } from "../../lib/json.js" */
/** @import { Player } from "../../lib/player.js" */
/** @import { Tone } from "../../lib/widgets.js" */
/**
 * @typedef {{ uid: string, id: string | null, name?: string | null }} Named
 * @typedef {{ seq: number, gid: string, source: string, state: string, items: Named[], removes: string[],
 *   unlisted: number, currency: Record<string, number>, extra?: Raw }} Grant
 */

/** @type {Record<string, Tone>} */
const TONES = { pending: "info", acked: "good", expired: "warn", revoked: "bad" };

/** @param {Grant} grant */
export const grantState = (grant) => badge(grant.state, TONES[grant.state]);

/** @param {Player} player @param {Named} item */
export function itemLink(player, { uid, id, name }) {
  return h("a", { href: player.href("items", { uid }), title: uid }, name ?? id ?? uid);
}

/** @param {Player} player @param {Grant} grant */
export function grantContents(player, { items, removes, unlisted, currency, extra }) {
  const pieces = [
    ...items.map((item) => itemLink(player, item)),
    ...removes.map((uid) => ["takes out ", itemLink(player, { uid, id: null })]),
    unlisted > 0 && plural(unlisted, "more item"),
    amounts(currency),
    extra && extra.text !== "{}" && code(clipped(extra.text)),
  ].filter(Boolean);
  return pieces.length
    ? pieces.map((piece, index) => [index > 0 && ", ", piece])
    : muted("no item or currency");
}
