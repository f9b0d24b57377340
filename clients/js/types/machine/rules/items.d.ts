/** Finds, adds and removes items in a draft of the state. */
import { type Doc } from "../../json/value.js";
import type { Inventory } from "../net/answers.js";
import type { Uid } from "../../wire.js";
export declare function uidsIn(state: Doc, inventory: Inventory | null): Set<string>;
export declare function removeItems(state: Doc, inventory: Inventory | null, uids: Uid[]): void;
/** Whether `pointer` is a bag, or a slot that is free, and so took the item. */
export declare function putBack(state: Doc, inventory: Inventory, pointer: string, item: Doc): boolean;
/** A bag that the state does not have yet starts as an array. */
export declare function addToFirstBag(state: Doc, inventory: Inventory | null, item: Doc): void;
