/** A game's own loader often catches its errors and returns, and a game that ticks changes all the same. */
import { type Doc } from "../../json/value.js";
/** Whether a game that held `before`, was handed `state` and now holds `after` has taken next to none of it. */
export declare function isIgnored(state: Doc, before: Doc, after: Doc | null, now: number): boolean;
/** The same, beyond doubt, for a game that did change while `set` ran. */
export declare function isPlainlyIgnored(state: Doc, before: Doc, after: Doc | null): boolean;
