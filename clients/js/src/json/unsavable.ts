/** Finds a value that `JSON.stringify` would lose or change without a word. */

import { spell } from "./pointer.js";

export interface Unsavable {
  path: string;
  what: string;
}

// The server's limit.
const DEEPEST = 200;

export function unsavableIn(state: unknown): Unsavable | null {
  const path: string[] = [];
  const parents: object[] = [];

  function look(given: unknown): string | null {
    // A BigInt has `toJSON` in some games.
    const value = hasToJson(given) ? given.toJSON() : given;
    if (typeof value === "number") return Number.isFinite(value) ? null : String(value);
    if (typeof value === "bigint") return "a BigInt";
    if (value === null && given instanceof Date) return "an invalid Date";
    if (typeof value !== "object" || value === null) return null;
    const what = whatJsonLoses(value);
    if (what) return what;
    if (parents.includes(value)) return "an object that contains itself";
    if (parents.push(value) > DEEPEST) return `nested more than ${DEEPEST} deep`;
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      const found = look((value as Record<string, unknown>)[key]);
      if (found) return (path.unshift(String(key)), found);
    }
    parents.pop();
    return null;
  }

  const what = look(state);
  return what === null ? null : { path: spell(path), what };
}

export function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof (value as { toJSON?: unknown } | null)?.toJSON === "function";
}

/** Such as "Set". It also tells for a value from another frame, as `instanceof` does not. */
export function kindOf(value: object): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function whatJsonLoses(value: object): string | null {
  if (Array.isArray(value)) {
    return !value.length && Object.keys(value).length ? "an array that has only named members" : null;
  }
  const kind = kindOf(value);
  // A game's own class may have any tag. Its members are saved, and those of a Set or a Map are not.
  const isLost = kind !== "Object" && (ArrayBuffer.isView(value) || !Object.keys(value).length);
  return isLost ? `of the type ${kind}` : null;
}
