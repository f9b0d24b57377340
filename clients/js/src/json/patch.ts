/** The part of RFC 6902 that the SDK and a dismantle use. */

import { align } from "./align.js";
import { child, parse, placeAt } from "./pointer.js";
import { type Doc, type Json, clone, equal, isDoc, member, removeMember, setMember } from "./value.js";

export type Operation = { op: "add" | "replace"; path: string; value: Json } | { op: "remove"; path: string };

export function diff(old: Doc, next: Doc): Operation[] {
  return diffDocs(old, next, "");
}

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

function diffValues(old: Json, next: Json, path: string): Operation[] {
  const whole: Operation[] = [{ op: "replace", path, value: next }];
  let parts = whole;
  if (isDoc(old) && isDoc(next)) parts = diffDocs(old, next, path);
  else if (Array.isArray(old) && Array.isArray(next)) parts = diffLists(old, next, path);
  return parts.length > 1 && JSON.stringify(whole).length < JSON.stringify(parts).length ? whole : parts;
}

function diffDocs(old: Doc, next: Doc, path: string): Operation[] {
  const removed = Object.keys(old)
    .filter((key) => !Object.hasOwn(next, key))
    .map((key): Operation => ({ op: "remove", path: child(path, key) }));
  const changed = Object.entries(next).flatMap(([key, value]): Operation[] => {
    const before = member(old, key);
    if (before === undefined) return [{ op: "add", path: child(path, key), value }];
    return equal(before, value) ? [] : diffValues(before, value, child(path, key));
  });
  return [...removed, ...changed];
}

function diffLists(old: Json[], next: Json[], path: string): Operation[] {
  const patch: Operation[] = [];
  // Operations go from left to right, so `to` is always the index in the list as it then stands.
  let from = 0;
  let to = 0;
  const edit = () => {
    if (!equal(old[from], next[to])) {
      for (const operation of diffValues(old[from], next[to], child(path, to))) patch.push(operation);
    }
    from++;
    to++;
  };
  const closeGap = (oldEnd: number, nextEnd: number) => {
    while (from < oldEnd && to < nextEnd) edit();
    for (; from < oldEnd; from++) patch.push({ op: "remove", path: child(path, to) });
    for (; to < nextEnd; to++) patch.push({ op: "add", path: child(path, to), value: next[to] });
  };
  for (const [oldAt, nextAt] of align(old.map(identity), next.map(identity))) {
    closeGap(oldAt, nextAt);
    edit();
  }
  closeGap(old.length, next.length);
  return patch;
}

/** An item is known by its uid, so that it is still found when it both moves and changes. */
function identity(value: Json): string {
  const uid = member(value, "uid");
  return uid === undefined ? JSON.stringify(value) : `#${JSON.stringify(uid)}`;
}
