/** A game's own loader often catches its errors and returns, and a game that ticks changes all the same. */

import { alike, everyDifference } from "../../json/differences.js";
import { valueAt } from "../../json/pointer.js";
import { type Doc, isContainer } from "../../json/value.js";

/** Whether a game that held `before`, was handed `state` and now holds `after` has taken none of it. */
export function isIgnored(state: Doc, before: Doc, after: Doc | null, now: number): boolean {
  if (alike(after, before, now)) return true;
  let kept = false;
  const tookNone = everyDifference(state, before, (path, handed, old) => {
    if (handed === undefined || old === undefined || isContainer(handed) || isContainer(old)) return true;
    const held = valueAt(after, path);
    kept ||= held === old;
    return held !== handed;
  });
  return tookNone && kept;
}
