/** Which grant each `seq` stood for. A rewound database gives the numbers out again, and the ack has only those. */
import type { Grant } from "../../wire.js";
import type { Base, Copy, Receipt } from "../copy.js";
/** Those that the stored save does not ack yet. */
export declare function unsavedReceipts({ receipts, shape }: Copy, { state }: Base): Receipt[];
export declare function withReceipts(copy: Copy, grants: Grant[]): Receipt[];
/** Whether the state has had this grant, before a rewind. */
export declare function wasApplied({ receipts }: Copy, { gid, source }: Grant): boolean;
/** The copy once no `seq` above `through` can be trusted to mean what it did. */
export declare function distrusting(copy: Copy, through: number): Copy;
