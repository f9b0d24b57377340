/** Wins that the stored save does not allow yet, because the state that earned them was replaced. */

import { parse, valueAt } from "../../json/pointer.js";
import type { Copy, Entry } from "../copy.js";

export const isBattle = (entry: Entry) => entry.path === "/api/battle";

/** The outbox once the state in which its writes were made has given way to another. */
export const orphaned = (outbox: Entry[]) => outbox.map((entry) => ({ ...entry, orphan: true }));

export function isLocked({ gate }: Entry, { base }: Copy): boolean {
  if (!gate) return false;
  const reaches = ([pointer, least]: [string, number]) =>
    Number(valueAt(base.state, parse(pointer)) ?? 0) >= least;
  return gate.ver === base.ver || !base.state || !Object.entries(gate.requires).every(reaches);
}
