/** The stored save, to the byte: edits count bytes of the text that the server holds. */
import type { Base } from "../copy.js";
import { type Operation } from "../../json/patch.js";
import type { Doc } from "../../json/value.js";
import type { Stored } from "../net/answers.js";
export declare function textOf(state: Doc): string;
/** `text` is as `JSON.stringify` gave it. */
export declare function stateFrom(text: string): Doc;
export declare function storedText({ state, text }: Base): string | null;
/** The base for this stored text. If `current` is what that parses to, in the order of its keys too, the two share one object. */
export declare function baseOf(ver: number, text: string | null, current: Doc): Base;
export declare function baseFrom({ ver, data }: Stored, current: Doc): Base;
/**
 * The text once the server has applied `patch`. It is exact if this SDK wrote the base. Another client's
 * spellings are lost here, and then the next save is refused for its checksum, and goes whole.
 */
export declare function patchedText(base: Base, patch: Operation[]): string | null;
