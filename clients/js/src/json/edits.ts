/**
 * The edits from one text to the next: triples of UTF-8 bytes to keep, bytes to drop and text to insert.
 *
 * Both texts are walked once, side by side. Where they differ, either a value was replaced, and the walk goes on
 * at the next comma of each, or something was inserted or removed, and what follows in one is found further on
 * in the other. A wrong guess makes the edits longer, and never wrong.
 */

import { byteLength } from "./value.js";

export type Edits = (number | string)[];

// A triple takes about this many characters to write, so edits that are no further apart become one.
const GAP = 8;
// How far a comma is looked for. It covers any number, and a short key before it.
const FIELD = 48;
// A shorter match is no evidence of a shift.
const EVIDENCE = 16;
// A replacement that is followed by this many equal characters is not doubted.
const CERTAIN = 1024;
// Past this many steps, a likely replacement is doubted only at every eighth, to save time.
const CAREFUL_STEPS = 128;
// How far a shift is looked for at the least, and by how much a step may multiply that.
const REACH = 256;
const MOST_REACHES = 1024;
// How many ever longer matches are tried, since the first in a repetitive text is often the wrong one.
const TRIES = 4;
// Past this many equal characters, comparing slices beats comparing one character at a time.
const SHORT_RUN = 32;

/** A place in each text, and how many characters agree from there. */
interface Match {
  i: number;
  j: number;
  run: number;
}

/** Neither text may hold a lone surrogate, and `JSON.stringify` gives none. Cuts fall between characters. */
export function editsBetween(old: string, next: string): Edits {
  const edits: Edits = [];
  let i = sameAfter(old, 0, next, 0);
  let j = i;
  // The change that is being followed began at `oldStart` and `start`, and the last one ended at `done`.
  let oldStart = i;
  let start = j;
  let done = 0;
  for (let steps = 1; i < old.length || j < next.length; steps++) {
    const match = rejoin(old, i, next, j, j - start, steps);
    const back = sameBefore(old, match.i, next, match.j, Math.min(match.i - oldStart, match.j - start));
    i = match.i + match.run;
    j = match.j + match.run;
    if (back + match.run <= GAP && (i < old.length || j < next.length)) continue;
    const before = Number(isInsidePair(next, start));
    const after = Number(isInsidePair(next, match.j - back));
    const oldEnd = match.i - back + after;
    edits.push(
      byteLength(old.slice(done, oldStart - before)),
      byteLength(old.slice(oldStart - before, oldEnd)),
      next.slice(start - before, match.j - back + after),
    );
    done = oldEnd;
    oldStart = i;
    start = j;
  }
  return edits;
}

export function edited(old: string, edits: Edits): string {
  const bytes = new TextEncoder().encode(old);
  // Else a piece that starts with U+FEFF would lose it.
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let text = "";
  let at = 0;
  for (let each = 0; each < edits.length; each += 3) {
    const [keep, drop, insert] = edits.slice(each, each + 3) as [number, number, string];
    text += decoder.decode(bytes.subarray(at, at + keep)) + insert;
    at += keep + drop;
  }
  return text + decoder.decode(bytes.subarray(at));
}

/** Where to go on after a difference. The last `lost` characters have had no match. */
function rejoin(old: string, i: number, next: string, j: number, lost: number, steps: number): Match {
  if (i === old.length || j === next.length) return { i: old.length, j: next.length, run: 0 };
  // Strides grow while nothing matches, so a text that changed throughout takes few of them.
  const stride = lost >> 3;
  let toI = find(old, ",", i + stride, i + stride + FIELD);
  let toJ = find(next, ",", j + stride, j + stride + FIELD);
  if (toI < 0 || toJ < 0) {
    toI = Math.min(i + stride + EVIDENCE, old.length);
    toJ = Math.min(j + stride + EVIDENCE, next.length);
  }
  const replaced = { i: toI, j: toJ, run: sameAfter(old, toI, next, toJ) };
  const isTrusted = replaced.run >= EVIDENCE && steps > CAREFUL_STEPS && steps % 8 > 0;
  if (isTrusted || replaced.run >= CERTAIN) return replaced;
  // Every second step looks twice as far, every fourth four times, and so on: far shifts are found, cheaply.
  const reach = REACH * (Math.min(steps & -steps, MOST_REACHES) + stride);
  const least = Math.max(toI - i, toJ - j) + replaced.run + EVIDENCE;
  const removed = shift(next, j, old, i, least, reach, lost);
  const added = shift(old, i, next, j, least, reach, lost);
  if (removed && (!added || removed.run - removed.by >= added.run - added.by)) {
    return { i: i + removed.by, j, run: removed.run };
  }
  return added ? { i, j: j + added.by, run: added.run } : replaced;
}

/** How far past `start` the other text goes on as this one does at `at`, and for how many characters. */
function shift(
  text: string,
  at: number,
  other: string,
  start: number,
  least: number,
  reach: number,
  lost: number,
) {
  let best: { by: number; run: number } | null = null;
  let found = start;
  for (let tries = 0; tries < TRIES && at + least <= text.length; tries++) {
    found = find(other, text.slice(at, at + least), found + 1, start + reach + least);
    if (found < 0) break;
    const run = sameAfter(text, at, other, found);
    // What is skipped cannot be matched later, so a long jump needs a long match, or little to lose.
    if (found - start <= run * (2 + (lost >> 5))) best = { by: found - start, run };
    if (run >= CERTAIN) break;
    least = run + EVIDENCE;
  }
  return best;
}

function find(text: string, wanted: string, from: number, end: number): number {
  return text.slice(0, end).indexOf(wanted, from);
}

function sameAfter(old: string, i: number, next: string, j: number): number {
  const most = Math.min(old.length - i, next.length - j);
  let same = 0;
  // The size doubles until a slice differs, and then halves to close in on the difference.
  for (let size = SHORT_RUN, grows = true; size >= SHORT_RUN; size = grows ? size * 2 : size >> 1) {
    const end = same + size;
    if (end <= most && old.slice(i + same, i + end) === next.slice(j + same, j + end)) same = end;
    else grows = false;
  }
  while (same < most && old.charCodeAt(i + same) === next.charCodeAt(j + same)) same++;
  return same;
}

function sameBefore(old: string, i: number, next: string, j: number, most: number): number {
  let same = 0;
  while (same < most && old.charCodeAt(i - same - 1) === next.charCodeAt(j - same - 1)) same++;
  return same;
}

function isInsidePair(text: string, at: number): boolean {
  return at < text.length && (text.charCodeAt(at) & 0xfc00) === 0xdc00;
}
