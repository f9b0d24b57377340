/** The ready-made choice between two saves. */
import type { Choice, Conflict } from "../types.js";
/** The dialog stays until `signal` aborts. */
export declare function askPlayer(conflict: Conflict<object>, signal: AbortSignal): Promise<Choice>;
