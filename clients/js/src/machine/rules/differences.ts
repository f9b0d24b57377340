/** What to show a player of two saves, for a game that names no summary or whose summary is the same in both. */

import { everyDifference, timeIn } from "../../json/differences.js";
import { spell } from "../../json/pointer.js";
import type { Doc } from "../../json/value.js";
import { WRAPPER } from "../game.js";
import type { Difference } from "../types.js";

const SHOWN = 6;
const LOOKED_AT = 10_000;
const YEAR_MS = 365 * 86_400_000;

/** `ack` is the pointer of the ack, which means nothing to a player. */
export function tellingDifferences(mine: Doc, theirs: Doc, ack: string, now: number): Difference[] {
  const found: [weight: number, Difference][] = [];
  everyDifference(mine, theirs, (steps, a, b) => {
    if (`${spell(steps)}/`.startsWith(`${ack}/`)) return true;
    const path = spell(steps[0] === WRAPPER ? steps.slice(1) : steps);
    const difference = { path, ...(a !== undefined && { mine: a }), ...(b !== undefined && { theirs: b }) };
    return found.push([gapBetween(a, b, now) / steps.length, difference]) < LOOKED_AT;
  });
  return found
    .sort(([a], [b]) => b - a)
    .slice(0, SHOWN)
    .map(([, difference]) => difference);
}

/** From 0 to 1. Progress is mostly numbers, and each side's time is shown anyway. */
function gapBetween(a: unknown, b: unknown, now: number): number {
  if ([a, b].every((value) => timeIn(value, now, YEAR_MS) !== undefined)) return 0;
  if (typeof a !== "number" || typeof b !== "number") return 0.2;
  return Math.min(1, Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b)));
}
