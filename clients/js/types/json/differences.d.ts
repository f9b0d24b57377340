/** Where two states differ, and whether that is more than the time at which each was read. */
import { type Json } from "./value.js";
/** `path` is only good during the call. True goes on to the next difference. */
export type Visit = (path: string[], a: Json | undefined, b: Json | undefined) => boolean;
/** Whether `visit` passes every difference. The order of keys is none, and arrays of two lengths are one. */
export declare function everyDifference(a: Json | undefined, b: Json | undefined, visit: Visit, path?: string[]): boolean;
export declare function equal(a: Json | undefined, b: Json | undefined): boolean;
/** Whether some object that both have holds the keys that they share in another order. */
export declare function isReordered(a: Json | undefined, b: Json | undefined): boolean;
/** The time that `value` spells in milliseconds, seconds or words, if that is within `window` of `near`. */
export declare function timeIn(value: unknown, near: number, window: number): number | undefined;
/** Whether `state`, which was read at `readAt`, differs from `other` only where it holds that time. */
export declare function alike(state: Json, other: Json, readAt: number, window?: number): boolean;
/** Whether play lies between the two. A game may well keep a queue as the order of an object's keys. */
export declare function isPlayedFrom(state: Json, other: Json, readAt: number, window?: number): boolean;
export declare function countDifferences(a: Json, b: Json): number;
