/** RFC 6901 pointers, in which a game's `*` stands for every member. */
import { type Container, type Json } from "./value.js";
export interface Place {
    parent: Container;
    key: string;
}
export declare function parse(pointer: string): string[];
export declare function spell(path: string[]): string;
export declare function valueAt(root: Json, path: string[]): Json | undefined;
/** The place itself may be empty, but its parent must exist. */
export declare function placeAt(root: Json, path: string[]): Place | undefined;
export declare function placesMatching(value: Json | undefined, pattern: string[]): Generator<Place>;
export declare function matches(pattern: string[], path: string[]): boolean;
