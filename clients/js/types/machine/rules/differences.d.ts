/** What to show a player of two saves, for a game that names no summary or whose summary is the same in both. */
import type { Doc } from "../../json/value.js";
import type { Difference } from "../types.js";
/** `ack` is the pointer of the ack, which means nothing to a player. */
export declare function tellingDifferences(mine: Doc, theirs: Doc, ack: string, now: number): Difference[];
