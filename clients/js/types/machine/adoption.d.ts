/** A realm's first copy on a device: the progress that the game had before the SDK, or a new game. */
import { type Copy } from "./copy.js";
import type { Neighbour, Neighbours } from "./neighbours.js";
import type { Ports } from "./ports.js";
export interface First {
    copy: Copy;
    /** The game holds the copy's state already. */
    isAdopted: boolean;
}
/** `others` are the device's other copies, or null if it has had this realm before, as any account's. */
export declare function firstCopy(lane: Neighbour, ports: Ports, page: Neighbours, others: Copy[] | null): First;
/** What the game has loaded by itself and is about to lose. It may be an import, or play without the SDK. */
export declare function displaced(lane: Neighbour, copy: Copy, page: Neighbours, now: number): string | null;
