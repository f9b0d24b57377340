/** How a device's copy stands to the save that an open has brought. These functions are pure. */

import { equal, isPlayedFrom, isReordered } from "../../json/differences.js";
import type { Doc } from "../../json/value.js";
import type { Copy } from "../copy.js";
import type { Opened } from "../net/answers.js";
import { grounded, landed } from "./flights.js";
import { buildsOn, isWrittenBy } from "./lineage.js";
import { distrusting } from "./receipts.js";

// A time that another device stamped is compared with the server's, so their clocks may differ by this much.
const STAMP_MS = 300_000;

export interface Verdict {
  /**
   * `reset` and `overruled`: support's save stands. `behind`: the stored save has all that the copy has.
   * `ahead`: the copy has all that the stored save has. `diverged`: each has something of its own.
   */
  kind: "reset" | "overruled" | "behind" | "ahead" | "diverged";
  /** With its flights landed or given up. */
  copy: Copy;
  /** The server has lost the version that the copy follows. */
  isLost: boolean;
  /** The copy holds progress that the server never had, or no longer has. */
  isUnique: boolean;
}

/** What an open tells the server, so that it can tell a rewind. */
export function seenBy({ base, epoch, savedAt, receipts }: Copy): object {
  return { ver: base.ver, epoch, saved_at: savedAt, grants: receipts.filter(({ seq }) => seq > 0) };
}

export function judge(
  before: Copy,
  opened: Opened,
  isFresh: (save: Doc, readAt: number) => boolean,
): Verdict {
  let copy = opened.rewound ? distrusting(before, opened.rewound.ack_through) : before;
  const isLost = hasLost(copy, opened);
  const last = isLost ? -1 : copy.flights.findLastIndex((flight) => buildsOn(opened.write_id, flight.id));
  const isOwnWrite = copy.flights[last]?.id === opened.write_id;
  for (let each = 0; each <= last; each++) copy = landed(copy);
  copy = grounded(copy);

  const { ver, state: base } = copy.base;
  const { data } = opened;
  const hasPlayed = copy.played && !(ver === 0 && isFresh(copy.state, copy.changedAt));
  const isUnique = isLost || hasPlayed || copy.claims.length > 0 || copy.force;
  // What only looks like a new game is worth no question, but it may have been play.
  const verdict = (kind: Verdict["kind"]) => ({ kind, copy, isLost, isUnique: isUnique || copy.played });
  if (copy.generation !== null && opened.generation > copy.generation) return verdict("reset");
  if (opened.overruled) return verdict("overruled");
  // If only the order of keys differs, the side that played has the newer one.
  const isSame = equal(copy.state, data) && (isUnique || !isReordered(copy.state, data));
  if (isSame || (!data && (isLost || ver === 0))) return verdict("ahead");
  if (isLost) return verdict("diverged");

  const restoredWhole = opened.lost?.some(
    (range) => range.after_ver === ver && range.before_ver === opened.ver,
  );
  if (isOwnWrite || ver === opened.ver || restoredWhole) return verdict("ahead");
  // This device's own later save, which its storage failed to note, was made from the copy's state.
  if (!isUnique || isWrittenBy(opened.write_id, copy.writer)) return verdict("behind");
  // The other device was only opened: it stamped the time, or saved a new game.
  const savedAt = Date.parse(opened.saved_at ?? "");
  const isUnplayed =
    data && (ver === 0 ? isFresh(data, savedAt) : !isPlayedFrom(data, base, savedAt, STAMP_MS));
  return verdict(isUnplayed ? "ahead" : "diverged");
}

function hasLost({ base, epoch }: Copy, opened: Opened): boolean {
  if (opened.rewound?.save || opened.ver < base.ver) return true;
  if (opened.lost?.some((range) => range.after_ver < base.ver && base.ver < range.before_ver)) return true;
  // With no epoch to ask by, only the save itself shows that its number was given out again.
  return !epoch && opened.ver === base.ver && base.state !== null && !equal(base.state, opened.data);
}
