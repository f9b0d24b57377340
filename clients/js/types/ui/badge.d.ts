/** The ready-made status: a small pill while all is well, and a card when the player should know more. */
import type { Lane, Status } from "../types.js";
/** Gives the function that shows a status. */
export declare function showBadge(lane: Pick<Lane<object>, "takeOver" | "revert">, signal: AbortSignal): (status: Status) => void;
