import type { Options } from "./types.js";
type Defaulted = "url" | "storageKey" | "realm" | "schema" | "autosaveSeconds" | "badge" | "fetch" | "onError";
export type Settings<S extends object = object> = Options<S> & Required<Pick<Options<S>, Defaulted>>;
export declare function demand(condition: unknown, message: string): asserts condition;
export declare function isText(value: unknown, longest: number): value is string;
export declare function settle<S extends object>(options: Options<S>): Settings<S>;
export {};
