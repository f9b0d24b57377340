/** Every call into the game's code, any of which may throw, and the way between its state and a save. */
import { GrantlaneError } from "../errors.js";
import { type Doc } from "../json/value.js";
import type { Clock } from "./ports.js";
import type { Settings } from "./settings.js";
import type { State, Why } from "./types.js";
/** A save is an object, so a string or an array is kept as this member of one. */
export declare const WRAPPER = "$save";
export declare class Game {
    readonly settings: Settings;
    private readonly clock;
    /** What `get` last gave. */
    lastState: unknown;
    constructor(settings: Settings, clock: Clock);
    /** The state as the text of a save, which no later play can change. */
    text(): string;
    /** Null for a game that has no state yet, or none that can be saved. */
    read(): Doc | null;
    /** The state that `text` has just refused as unsavable, with as little lost as can be. */
    taggedText(): string;
    fresh(): Doc;
    /** Whether a new game could have this save. Each has its own times and dice. */
    isFresh(save: Doc, readAt: number): boolean;
    /** Whether `save` has added far less to a new game than `other` has. A real game ticks from its start. */
    isDwarfed(save: Doc, other: Doc | null): boolean;
    saveOf(name: string, give: () => unknown): Doc;
    stateOf(save: Doc): State;
    /** Gives what `set` does, which may be a promise. */
    put(save: Doc, why: Why): unknown;
    /** The draft once `hook` has changed it. The hook is given it as the game's own kind of state. */
    edited(draft: Doc, name: string, hook: (state: State) => unknown): Doc;
    /** For a hook that only shows something. */
    tell(name: string, hook: () => unknown): void;
    report(error: GrantlaneError): void;
    private textOf;
}
