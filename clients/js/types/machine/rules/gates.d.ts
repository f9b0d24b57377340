/** Wins that the stored save does not allow yet, because the state that earned them was replaced. */
import type { Copy, Entry } from "../copy.js";
export declare const isBattle: (entry: Entry) => boolean;
/** The outbox once the state in which its battles were won has given way to another. */
export declare const orphaned: (outbox: Entry[]) => Entry[];
export declare function isLocked({ gate }: Entry, { base }: Copy): boolean;
