/** RFC 6901 pointers, in which a game's `*` stands for every member. */

import { type Container, type Json, isContainer, member } from "./value.js";

export interface Place {
  parent: Container;
  key: string;
}

export function parse(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function spell(path: string[]): string {
  return path.map((step) => `/${step.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export function valueAt(root: Json, path: string[]): Json | undefined {
  return path.reduce<Json | undefined>(member, root);
}

/** The place itself may be empty, but its parent must exist. */
export function placeAt(root: Json, path: string[]): Place | undefined {
  const parent = valueAt(root, path.slice(0, -1));
  const key = path.at(-1);
  return isContainer(parent) && key !== undefined ? { parent, key } : undefined;
}

export function* placesMatching(value: Json | undefined, pattern: string[]): Generator<Place> {
  const [step, ...rest] = pattern;
  if (step === undefined || !isContainer(value)) return;
  for (const key of step === "*" ? Object.keys(value) : [step]) {
    if (rest.length) yield* placesMatching(member(value, key), rest);
    else yield { parent: value, key };
  }
}

export function matches(pattern: string[], path: string[]): boolean {
  return pattern.length === path.length && pattern.every((step, at) => step === "*" || step === path[at]);
}
