import type { GameOptions, State } from "./types.js";
type Defaulted = "realm" | "schema" | "autosaveSeconds" | "poll" | "onError";
export type Settings = GameOptions<State> & Required<Pick<GameOptions<State>, Defaulted>>;
export declare function demand(condition: unknown, message: string): asserts condition;
export declare function isText(value: unknown, longest: number): value is string;
export declare function settle<S extends State>(given: GameOptions<S>): Settings;
export {};
