/** The part of RFC 6902 that a dismantle's answer uses, as do the flights and notes that earlier releases stored. */

import { parse, placeAt } from "./pointer.js";
import { type Doc, type Json, clone, removeMember, setMember } from "./value.js";

export type Operation = { op: "add" | "replace"; path: string; value: Json } | { op: "remove"; path: string };

export function patched(doc: Doc, patch: Operation[]): Doc {
  const result = clone(doc);
  for (const operation of patch) {
    const place = placeAt(result, parse(operation.path));
    if (!place) throw new Error(`the patch names ${operation.path}, which has no parent`);
    const { parent, key } = place;
    if (operation.op === "remove") removeMember(parent, key);
    else if (operation.op === "add" && Array.isArray(parent)) parent.splice(Number(key), 0, operation.value);
    else setMember(parent, key, operation.value);
  }
  return result;
}
