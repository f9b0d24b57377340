/** How a device's copy stands to the save that an open has brought. These functions are pure. */
import type { Doc } from "../../json/value.js";
import type { Copy } from "../copy.js";
import type { Opened } from "../net/answers.js";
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
export declare function seenBy({ base, epoch, savedAt, receipts }: Copy): object;
export declare function judge(before: Copy, opened: Opened, isFresh: (save: Doc, readAt: number) => boolean): Verdict;
