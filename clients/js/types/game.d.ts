/** Every call into the game's code, any of which may throw. */
import { GrantlaneError } from "./errors.js";
import { type Doc } from "./json/value.js";
import type { Settings } from "./settings.js";
export declare class Game {
    readonly settings: Settings;
    constructor(settings: Settings);
    /** The state as JSON text, which no later play can change. */
    text(): string;
    fresh(): Doc;
    /** Throws only if the game did not take the state: a `set` often assigns first, and then fails to draw. */
    put(state: Doc): void;
    /** For a hook that only shows something. */
    tell(name: string, hook: () => unknown): void;
    report(error: GrantlaneError): void;
    /** A game may have no state before its first `set`. */
    textOrNull(): string | null;
    private textOf;
}
