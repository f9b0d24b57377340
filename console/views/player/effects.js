// What the preview door says that a write would change, in words.

import { consequences } from "../../lib/confirm.js";
import { copies, count, plural, signed } from "../../lib/format.js";
import { note } from "../../lib/widgets.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Player } from "../../lib/player.js" */
/** @import { Comparison } from "./diff.js" */
/**
 * @typedef {object} Effects
 * @property {number} ver
 * @property {{ currency: string, before: number, after: number }[]} balances
 * @property {number} opened
 * @property {number} closed
 * @property {Record<string, number>} offered
 * @property {Record<string, number>} removed
 * @property {Record<string, number>} killed
 * @property {Comparison | null} save
 */
/** @template Answer @typedef {{ answer: Answer & { replayed?: boolean }, effects: Effects }} Preview */

/** @param {Effects} effects @param {Child[]} notes What the door's effects do not show. */
export function changes(effects, ...notes) {
  const { balances, opened, closed } = effects;
  const [offered, removed, killed] = [effects.offered, effects.removed, effects.killed].map(copies);
  return consequences(
    ...balances.map(
      ({ currency, before, after }) =>
        `${signed(after - before)} ${currency}, at once: the balance goes from ${count(before)} to ${count(after)}.`,
    ),
    killed && `Destroyed for good: ${killed}.`,
    closed > 0 && `The game is no longer offered ${plural(closed, "pending grant")}.`,
    opened > 0 && [
      `When it next connects, the game gets ${plural(opened, "grant")}`,
      offered && `, with ${offered}`,
      removed && `, and takes out ${removed}`,
      ".",
    ],
    ...notes,
  );
}

/** For a write that replaces the save. @param {Player} player @param {Effects} effects */
export function savedSince(player, { ver }) {
  const shown = player.realms.find(({ realm }) => realm === player.target.realm)?.ver;
  const words = `The save has moved on since this page was opened, from version ${shown} to ${ver}.`;
  return ver !== shown && note("warn", `${words} What follows is about version ${ver}.`);
}
