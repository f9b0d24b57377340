/** Making a save, and what becomes of the copy once it has landed or cannot. These functions are pure. */
import type { Base, Copy } from "../copy.js";
/** What a save is sent under. */
export interface Terms {
    epoch: string;
    schema: number;
    takesEdits: boolean;
    /** Twelve random hex digits. */
    nonce: string;
    /** The stored `ver`, if the server has lost the one that the copy follows. */
    rewoundTo: number | null;
}
/** The copy with one more flight, or null if `base` already has everything. */
export declare function launched(copy: Copy, base: Base, terms: Terms): Copy | null;
/** The copy once its first flight has landed as `ver`. */
export declare function landed(copy: Copy, ver?: number): Copy;
/** The copy once its flights are known never to land. What they carried goes with the next save. */
export declare function grounded(copy: Copy): Copy;
