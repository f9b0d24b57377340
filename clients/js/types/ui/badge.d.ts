/** The ready-made status: a small pill while all is well, and a card when the player should know more. */
import type { Player } from "../machine/ports.js";
type Calls = Record<"takeOver" | "revert", () => Promise<unknown>>;
export declare function showBadge(lane: Calls, signal: AbortSignal, parent?: Element): Pick<Player, "show" | "tell">;
export {};
