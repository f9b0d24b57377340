import { equal } from "./differences.js";
import { type Doc, type Json, isDoc, member, setMember } from "./value.js";

type Maybe = Json | undefined;

/** `ours`, with what `theirs` changed in `base`. Where both changed one value, ours stands. */
export function merged(base: Maybe, ours: Maybe, theirs: Maybe): Maybe {
  if (equal(base, theirs)) return ours;
  if (equal(base, ours)) return theirs;
  if (Array.isArray(base) && Array.isArray(ours) && Array.isArray(theirs)) {
    if (ours.length < base.length || theirs.length < base.length) return ours;
    const shared = base.map((each, index) => merged(each, ours[index], theirs[index]) as Json);
    return [...shared, ...ours.slice(base.length), ...theirs.slice(base.length)];
  }
  if (!isDoc(base) || !isDoc(ours) || !isDoc(theirs)) return ours;
  const result: Doc = {};
  for (const key of new Set([...Object.keys(ours), ...Object.keys(theirs)])) {
    const value = merged(member(base, key), member(ours, key), member(theirs, key));
    if (value !== undefined) setMember(result, key, value);
  }
  return result;
}
