/** Keeps the game's state and the copy equal. Every method is synchronous, so play never comes in between. */
import type { Copy } from "../device/copy.js";
import type { Journal } from "../device/journal.js";
import type { GrantlaneError } from "../errors.js";
import type { Game } from "../game.js";
import { type Doc } from "../json/value.js";
export declare class Mirror {
    private readonly game;
    private readonly journal;
    private readonly update;
    /** Whether the game holds this copy's state. Until it does, what it holds is not progress. */
    attached: boolean;
    /** Why the state could not be read. */
    error: GrantlaneError | null;
    private lastText;
    constructor(game: Game, journal: Journal, update: (changes: Partial<Copy>) => void);
    attach(): void;
    /** Reads the game's state into the copy. */
    capture(played?: boolean): void;
    /** The state as it is now, to base a change on. */
    current(): Doc;
    /** Changes the copy and the game together, or neither. */
    commit(state: Doc, changes?: Partial<Copy>): void;
}
