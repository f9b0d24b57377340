/** What to show a player of two saves, for a game that names no summary or whose summary is the same in both. */

import { everyDifference, timeIn } from "../../json/differences.js";
import { spell } from "../../json/pointer.js";
import type { Doc } from "../../json/value.js";
import { WRAPPER } from "../game.js";
import type { Difference } from "../types.js";

const SHOWN = 6;
const LOOKED_AT = 10_000;
// The words that games in English use for how far a player has come, and for what they have.
const PROGRESS = /level|floor|zone|world|stage|wave|chapter|year|score|rank|xp|highest|best|prestige/i;
const WEALTH = /gold|coin|money|gem|resource|store|owned|total/i;
const YEAR_MS = 365 * 86_400_000;

/** `ack` is the pointer of the ack, which means nothing to a player. */
export function tellingDifferences(mine: Doc, theirs: Doc, ack: string, now: number): Difference[] {
  const found: [weight: number, Difference][] = [];
  everyDifference(mine, theirs, (steps, a, b) => {
    if (`${spell(steps)}/`.startsWith(`${ack}/`)) return true;
    const path = spell(steps[0] === WRAPPER ? steps.slice(1) : steps);
    const difference = { path, ...(a !== undefined && { mine: a }), ...(b !== undefined && { theirs: b }) };
    return found.push([(gapBetween(a, b, now) * worthOf(steps)) / steps.length ** 2, difference]) < LOOKED_AT;
  });
  // A list of like things would otherwise fill every row with one of their members.
  const kinds = new Set<string>();
  const isFirstOfKind = ({ path }: Difference) =>
    kinds.size < kinds.add(path.replace(/\/\d+(?=\/|$)/g, "/*")).size;
  const ranked = found.sort(([a], [b]) => b - a).map(([, difference]) => difference);
  return [...new Set([...ranked.filter(isFirstOfKind), ...ranked])].slice(0, SHOWN);
}

function worthOf(steps: string[]): number {
  return PROGRESS.test(steps.at(-1) ?? "") ? 100 : steps.some((step) => WEALTH.test(step)) ? 10 : 1;
}

/** From 0 to 1. Progress is mostly numbers, and each side's time is shown anyway. */
function gapBetween(a: unknown, b: unknown, now: number): number {
  if ([a, b].some((value) => timeIn(value, now, YEAR_MS) !== undefined)) return 0;
  // A number that is 0 on one side is as a rule a counter which has just started again.
  if (typeof a !== "number" || typeof b !== "number" || a <= 0 || b <= 0) return 0.1;
  return Math.abs(a - b) / Math.max(a, b);
}
