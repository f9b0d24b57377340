/** The stored save, to the byte: edits count bytes of the text that the server holds. */
import type { Base } from "../device/copy.js";
import { type Operation } from "../json/patch.js";
import { type Doc } from "../json/value.js";
import type { Stored } from "../net/answers.js";
export declare function textOf(state: Doc): string;
export declare function storedText({ state, text }: Base): string | null;
/** The base for this stored text. If that means what `current` does, the two share one object. */
export declare function baseOf(ver: number, text: string | null, current: Doc): Base;
export declare function baseFrom({ ver, data }: Stored, current: Doc): Base;
/**
 * The text once the server has applied `patch`. It is exact if this SDK wrote the base. Another client's
 * spellings are lost here, and then the next save is refused for its checksum, and goes whole.
 */
export declare function patchedText(base: Base, patch: Operation[]): string | null;
