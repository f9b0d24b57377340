/** The SDK holds the ack, and stamps it on each state that it reads, so a game cannot lose it. */

import type { Ack, Copy } from "../copy.js";
import { parse, valueAt } from "../../json/pointer.js";
import { type Doc, type Json, isDoc, member, setMember } from "../../json/value.js";
import type { Shape } from "../net/answers.js";

export function covers(ack: Ack | null, seq: number): boolean {
  return ack !== null && (seq <= ack.through || ack.also.includes(seq));
}

/** `open` lists every pending grant, if they were just fetched: nothing else below `through` can be waiting. */
export function acking(ack: Ack | null, applied: number[], open?: number[]): Ack | null {
  const done = new Set([...(ack?.also ?? []), ...applied]);
  if (!done.size) return ack;
  let through = ack?.through ?? 0;
  if (open) {
    const waiting = open.find((seq) => seq > through && !done.has(seq)) ?? Infinity;
    for (const seq of done) if (seq < waiting) through = Math.max(through, seq);
  }
  while (done.has(through + 1)) through++;
  return { through, also: [...done].filter((seq) => seq > through).sort((a, b) => a - b) };
}

export function ackIn(state: Doc, shape: Shape): Ack | null {
  const found = valueAt(state, parse(shape.ack));
  if (!isDoc(found)) return null;
  return {
    through: Number(found.through ?? 0),
    also: Array.isArray(found.also) ? found.also.map(Number) : [],
  };
}

/** Leaves `state` as it is, and shares what the ack does not touch. */
export function stamped(state: Doc, { ack, shape }: Pick<Copy, "ack" | "shape">): Doc {
  if (!shape) return state;
  const path = parse(shape.ack);
  const found = ackIn(state, shape);
  if (JSON.stringify(found) === JSON.stringify(ack)) return state;
  const value: Json = ack && (ack.also.length ? { ...ack } : { through: ack.through });
  return withValue(state, path, value) as Doc;
}

function withValue(parent: Json | undefined, [key, ...rest]: string[], value: Json): Json {
  if (key === undefined) return value;
  const next = Array.isArray(parent) ? [...parent] : { ...(isDoc(parent) ? parent : {}) };
  setMember(next, key, withValue(member(parent, key), rest, value));
  return next;
}
