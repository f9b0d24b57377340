import type { Lane, Options } from "./types.js";
/** Loads the save into the game, online or not, and from then on keeps it saved. */
export declare function connect<S extends object>(options: Options<S>): Promise<Lane<S>>;
