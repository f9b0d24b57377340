/** Which grant each `seq` stood for. A rewound database gives the numbers out again, and the ack has only those. */
import type { Grant } from "../../wire.js";
import type { Ack, Base, Copy, Receipt } from "../copy.js";
import type { Stored } from "../net/answers.js";
export declare const MOST_RECEIPTS = 1000;
/** Those that the stored save does not ack yet. */
export declare function unsavedReceipts({ receipts, shape }: Copy, { state }: Base): Receipt[];
export declare function withReceipts(copy: Copy, grants: Grant[]): Receipt[];
/** What an imported state holds. The grants that the file had not acked are offered again. */
export declare function receiptsOfFile(own: Receipt[], ack: Ack | null, listed: Receipt[]): {
    held: Receipt[];
    isDoubtful: boolean;
};
/** Whether the state has had this grant, before a rewind. */
export declare function wasApplied({ receipts }: Copy, { gid, source }: Grant): boolean;
/** For a state that stays while its base changes. With an earlier time, a rewind would cut grants that it holds from its ack. */
export declare function savedAtFollowing({ savedAt }: Copy, stored: Stored): string | null;
/** The copy once no `seq` above `through` can be trusted to mean what it did. */
export declare function distrusting(copy: Copy, through: number): Copy;
