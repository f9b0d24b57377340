/** Finds, adds and removes items in a draft of the state. */

import { type Place, matches, parse, placeAt, placesMatching, valueAt } from "../../json/pointer.js";
import {
  type Doc,
  type Json,
  isContainer,
  isDoc,
  member,
  removeMember,
  setMember,
} from "../../json/value.js";
import type { Inventory } from "../net/answers.js";
import type { Uid } from "../../wire.js";

interface Held extends Place {
  uid: string;
  slot: boolean;
}

export function uidsIn(state: Doc, inventory: Inventory | null): Set<string> {
  return new Set(held(state, inventory).map((each) => each.uid));
}

export function removeItems(state: Doc, inventory: Inventory | null, uids: Uid[]): void {
  if (!uids.length) return;
  const doomed = new Set(uids.map(String));
  // From the end, so that no removal moves an item that is still to go.
  const found = held(state, inventory).filter((each) => doomed.has(each.uid));
  for (const { parent, key, slot } of found.sort((a, b) => indexOf(b) - indexOf(a))) {
    if (slot) setMember(parent, key, null);
    else removeMember(parent, key);
  }
}

/** Whether `pointer` is a bag, or a slot that is free, and so took the item. */
export function putBack(state: Doc, inventory: Inventory, pointer: string, item: Doc): boolean {
  const path = parse(pointer);
  const isOneOf = (patterns: string[]) => patterns.some((pattern) => matches(parse(pattern), path));
  const there = valueAt(state, path);
  if (isOneOf(inventory.bags)) return addTo(there, inventory, item);
  const place = placeAt(state, path);
  if (!isOneOf(inventory.slots) || !place || (there ?? null) !== null) return false;
  if (Array.isArray(place.parent) && !(Number(place.key) <= place.parent.length)) return false;
  setMember(place.parent, place.key, item);
  return true;
}

/** A bag that the state does not have yet starts as an array. */
export function addToFirstBag(state: Doc, inventory: Inventory | null, item: Doc): void {
  for (const bag of inventory?.bags ?? []) {
    for (const { parent, key } of placesMatching(state, parse(bag))) {
      if ((member(parent, key) ?? null) === null) setMember(parent, key, []);
      if (inventory && addTo(member(parent, key), inventory, item)) return;
    }
  }
  throw new Error("the state has no bag of [inventory], so `addItem` is needed");
}

function addTo(bag: Json | undefined, inventory: Inventory, item: Doc): boolean {
  if (Array.isArray(bag)) bag.push(item);
  else if (isDoc(bag)) setMember(bag, String(item[inventory.uid]), item);
  return isContainer(bag);
}

function indexOf({ parent, key }: Place): number {
  return Array.isArray(parent) ? Number(key) : 0;
}

function held(state: Doc, inventory: Inventory | null): Held[] {
  const found: Held[] = [];
  const look = (place: Place, slot: boolean) => {
    const uid = member(member(place.parent, place.key), inventory?.uid ?? "uid");
    if (typeof uid === "string" || typeof uid === "number") found.push({ ...place, uid: String(uid), slot });
  };
  // With no [inventory], an item may be anywhere. An object that keeps one under its uid is a bag.
  const search = (parent: Json | undefined) => {
    if (!isContainer(parent)) return;
    for (const [key, value] of Object.entries(parent)) {
      look({ parent, key }, !Array.isArray(parent) && String(member(value, "uid")) !== key);
      search(value);
    }
  };
  if (!inventory) search(state);
  for (const bag of inventory?.bags ?? []) {
    for (const place of placesMatching(state, [...parse(bag), "*"])) look(place, false);
  }
  for (const slot of inventory?.slots ?? []) {
    for (const place of placesMatching(state, parse(slot))) look(place, true);
  }
  return found;
}
