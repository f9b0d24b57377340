import { type Json } from "./value.js";
type Maybe = Json | undefined;
/** `ours`, with what `theirs` changed in `base`. Where both changed one value, ours stands. */
export declare function merged(base: Maybe, ours: Maybe, theirs: Maybe): Maybe;
export {};
