/** Which grant each `seq` stood for. A rewound database gives the numbers out again, and the ack has only those. */

import type { Grant } from "../../wire.js";
import type { Ack, Base, Copy, Receipt } from "../copy.js";
import type { Stored } from "../net/answers.js";
import { ackIn, covers, stamped } from "./ack.js";

// Of those that the stored save acks. An older one is known by the time of that save.
const KEPT = 100;
// The server's limit.
export const MOST_RECEIPTS = 1000;
// Their gids are made of a `ver`, which a rewound database gives out again too. Applying one twice does no harm.
const UNNAMED = ["correction", "claim"];

/** Those that the stored save does not ack yet. */
export function unsavedReceipts({ receipts, shape }: Copy, { state }: Base): Receipt[] {
  const stored = state && shape && ackIn(state, shape);
  return receipts.filter(({ seq }) => seq > 0 && !covers(stored, seq));
}

export function withReceipts(copy: Copy, grants: Grant[]): Receipt[] {
  const gids = new Set(grants.map(({ gid }) => gid));
  const needed = new Set([...unsavedReceipts(copy, copy.base), ...copy.receipts.slice(-KEPT)]);
  const kept = copy.receipts.filter((each) => needed.has(each) && !gids.has(each.gid));
  return [...kept, ...grants.map(({ seq, gid }) => ({ seq, gid }))].slice(-MOST_RECEIPTS);
}

/** What an imported state holds. The grants that the file had not acked are offered again. */
export function receiptsOfFile(
  own: Receipt[],
  ack: Ack | null,
  listed: Receipt[],
): { held: Receipt[]; isDoubtful: boolean } {
  const acked = own.filter(({ seq }) => covers(ack, seq));
  const isDoubtful = listed.some(
    ({ seq, gid }) => seq > 0 && !acked.some((each) => each.seq === seq && each.gid === gid),
  );
  // The file's numbers may stand for other grants than this device's do.
  return { held: isDoubtful ? listed : acked, isDoubtful };
}

/** Whether the state has had this grant, before a rewind. */
export function wasApplied({ receipts }: Copy, { gid, source }: Grant): boolean {
  return !UNNAMED.includes(source) && receipts.some((each) => each.seq === 0 && each.gid === gid);
}

/** For a state that stays while its base changes. With an earlier time, a rewind would cut grants that it holds from its ack. */
export function savedAtFollowing({ savedAt }: Copy, stored: Stored): string | null {
  const isLater = savedAt && !(Date.parse(stored.saved_at ?? "") >= Date.parse(savedAt));
  return isLater ? savedAt : stored.saved_at;
}

/** The copy once no `seq` above `through` can be trusted to mean what it did. */
export function distrusting(copy: Copy, through: number): Copy {
  const ack = copy.ack && {
    through: Math.min(copy.ack.through, through),
    also: copy.ack.also.filter((seq) => seq <= through),
  };
  const receipts = copy.receipts.map((each) => (each.seq > through ? { ...each, seq: 0 } : each));
  return { ...copy, ack, receipts, state: stamped(copy.state, { ...copy, ack }) };
}
