// What the preview door says that a write would change, in words.

import { consequences } from "../../lib/confirm.js";
import { count, plural, signed } from "../../lib/format.js";
import { note } from "../../lib/widgets.js";
import { itemsIn, tally } from "./grant-text.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Player } from "../../lib/player.js" */
/** @import { Comparison } from "./diff.js" */
/** @import { Grant, Names } from "./grant-text.js" */
/**
 * @typedef {object} Effects
 * @property {number} ver
 * @property {{ currency: string, before: number, after: number }[]} balances
 * @property {Grant[]} offered
 * @property {number} offered_count
 * @property {number} closed_count
 * @property {string[]} killed
 * @property {number} killed_count
 * @property {Names} names
 * @property {Comparison | null} save
 */
/** @template Answer @typedef {{ answer: Answer & { replayed?: boolean }, effects: Effects }} Preview */

/** @param {Effects} effects @param {Child[]} notes What the door's effects do not show. */
export function changes(effects, ...notes) {
  const { balances, offered, offered_count, closed_count, killed, killed_count, names } = effects;
  const dying = [
    ...tally(
      killed.map((uid) => ({ uid, id: null })),
      names,
    ),
  ].map(([name, { length }]) => (length > 1 ? `${length} × ${name}` : name));
  if (killed_count > killed.length) dying.push(`and ${count(killed_count - killed.length)} more`);
  return consequences(
    ...balances.map(
      ({ currency, before, after }) =>
        `${signed(after - before)} ${currency}, at once: the balance goes from ${count(before)} to ${count(after)}.`,
    ),
    killed_count > 0 && `Destroyed for good: ${dying.join(", ")}.`,
    closed_count > 0 && `The game is no longer offered ${plural(closed_count, "pending grant")}.`,
    ...offered.map((grant) => [
      `When it next connects, the game gets grant ${grant.seq}`,
      (grant.items.length > 0 || grant.removes.length > 0) && [": ", itemsIn(grant, names)],
      ".",
    ]),
    offered_count > offered.length &&
      `It also gets ${plural(offered_count - offered.length, "later grant")}.`,
    ...notes,
  );
}

/** For a write that replaces the save. @param {Player} player @param {Effects} effects */
export function savedSince(player, { ver }) {
  const shown = player.realms.find(({ realm }) => realm === player.target.realm)?.ver;
  const words = `The save has moved on since this page was opened, from version ${shown} to ${ver}.`;
  return ver !== shown && note("warn", `${words} What follows is about version ${ver}.`);
}
