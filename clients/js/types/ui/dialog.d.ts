/** The ready-made choice between two saves. */
import type { Choice, Conflict, State } from "../machine/types.js";
/** The dialog stays until `signal` aborts. */
export declare function askPlayer(conflict: Conflict<State>, signal: AbortSignal): Promise<Choice>;
