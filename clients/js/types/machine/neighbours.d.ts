/** The other lanes of a page. A game that changes slots tends to give each of them the same variable. */
import type { Doc } from "../json/value.js";
import type { Game } from "./game.js";
export interface Neighbour {
    /** Its server and realm. */
    readonly slot: string;
    readonly game: Game;
    /** Whether it takes the game's state for its own slot's. */
    readonly isAttached: boolean;
    capture(): void;
    /** The game now holds another slot's state. */
    evict(): void;
}
export declare class Neighbours {
    /** The latest lane of each slot, closed or not. */
    private readonly lanes;
    join(lane: Neighbour): void;
    /** Whether `state`, which `own` has just read, is one that another lane reads or has read. */
    hasRead(own: Neighbour, state: Doc, now: number): boolean;
    /** Runs `load`, which calls `set`. A lane whose state that replaces stops first, and keeps what it had. */
    around<T>(own: Neighbour, now: number, load: () => T): T;
    private others;
}
