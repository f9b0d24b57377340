/** Where two states differ, and whether that is more than the time at which each was read. */

import { type Json, isContainer, member } from "./value.js";

/** `path` is only good during the call. True goes on to the next difference. */
export type Visit = (path: string[], a: Json | undefined, b: Json | undefined) => boolean;

// Longer text is no date.
const LONGEST_TIME = 80;
const TIME_OF_DAY = /\d:\d\d/;

/** Whether `visit` passes every difference. The order of keys is none, and arrays of two lengths are one. */
export function everyDifference(
  a: Json | undefined,
  b: Json | undefined,
  visit: Visit,
  path: string[] = [],
): boolean {
  if (a === b) return true;
  const sameShape = Array.isArray(a) ? Array.isArray(b) && a.length === b.length : !Array.isArray(b);
  if (!isContainer(a) || !isContainer(b) || !sameShape) return visit(path, a, b);
  const within = (key: string) => {
    path.push(key);
    const passed = everyDifference(member(a, key), member(b, key), visit, path);
    path.pop();
    return passed;
  };
  return Object.keys(a).every(within) && Object.keys(b).every((key) => Object.hasOwn(a, key) || within(key));
}

export function equal(a: Json | undefined, b: Json | undefined): boolean {
  return everyDifference(a, b, () => false);
}

/** Whether some object that both have holds the keys that they share in another order. */
export function isReordered(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b || !isContainer(a) || !isContainer(b)) return false;
  const shared = Object.keys(a).filter((key) => Object.hasOwn(b, key));
  const theirs = Object.keys(b).filter((key) => Object.hasOwn(a, key));
  return shared.some((key, at) => key !== theirs[at] || isReordered(member(a, key), member(b, key)));
}

/** The time that `value` spells in milliseconds, seconds or words, if that is within `window` of `near`. */
export function timeIn(value: unknown, near: number, window: number): number | undefined {
  const isText = typeof value === "string" && value.length <= LONGEST_TIME;
  if (!isText && typeof value !== "number") return undefined;
  const readings = isText && TIME_OF_DAY.test(value) ? [Date.parse(value)] : [+value, +value * 1000];
  return readings.find((time) => Math.abs(time - near) <= window);
}

/** Whether `state`, which was read at `readAt`, differs from `other` only where it holds that time. */
export function alike(state: Json, other: Json, readAt: number, window = 10_000): boolean {
  return everyDifference(state, other, (_, value) => timeIn(value, readAt, window) !== undefined);
}

/** Whether play lies between the two. A game may well keep a queue as the order of an object's keys. */
export function isPlayedFrom(state: Json, other: Json, readAt: number, window?: number): boolean {
  return !alike(state, other, readAt, window) || isReordered(state, other);
}

export function countDifferences(a: Json, b: Json): number {
  let count = 0;
  everyDifference(a, b, () => ++count > 0);
  return count;
}
