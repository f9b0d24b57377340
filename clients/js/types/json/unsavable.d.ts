/** Finds a value that `JSON.stringify` would lose or change without a word. */
export interface Unsavable {
    path: string;
    what: string;
}
export declare function unsavableIn(state: unknown): Unsavable | null;
export declare function hasToJson(value: unknown): value is {
    toJSON(): unknown;
};
/** Such as "Set". It also tells for a value from another frame, as `instanceof` does not. */
export declare function kindOf(value: object): string;
