/** Errors as a player should read them. An error's own `message` is for the game's developer. */
/** One or two sentences in English. `own` replaces them by code, for a game's own words or another language. */
export declare function sentenceFor(error: unknown, own?: Record<string, string>): string;
