/** A game's own loader often catches its errors and returns, and a game that ticks changes all the same. */

import { alike, everyDifference } from "../../json/differences.js";
import { valueAt } from "../../json/pointer.js";
import { type Doc, isContainer } from "../../json/value.js";

// Of the values that a load should have changed, one in so many may match by chance.
const CHANCE = 10;
// A load that worked can leave a few values as they were, since some never load.
const MANY = 20;

/** Whether a game that held `before`, was handed `state` and now holds `after` has taken next to none of it. */
export function isIgnored(state: Doc, before: Doc, after: Doc | null, now: number): boolean {
  return alike(after, before, now) || keptOfOld(state, before, after) > 0;
}

/** The same, beyond doubt, for a game that did change while `set` ran. */
export function isPlainlyIgnored(state: Doc, before: Doc, after: Doc | null): boolean {
  return keptOfOld(state, before, after) >= MANY;
}

/** How many values are as they were and not as they were handed, or 0 if enough were taken. */
function keptOfOld(state: Doc, before: Doc, after: Doc | null): number {
  let [kept, taken] = [0, 0];
  everyDifference(state, before, (path, handed, old) => {
    if (handed === undefined || old === undefined || isContainer(handed) || isContainer(old)) return true;
    const held = valueAt(after, path);
    if (held === old) kept++;
    else if (held === handed) taken++;
    return true;
  });
  return CHANCE * taken < kept ? kept : 0;
}
