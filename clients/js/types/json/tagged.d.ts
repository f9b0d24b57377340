/** A spelling in JSON for the values that games most often hold and JSON cannot. Stored saves depend on it. */
/** What has no spelling stays as it is, for the SDK to refuse. `atLoop` stands in where an object contains itself. */
export declare function withTags(state: unknown, atLoop?: (value: object) => unknown): unknown;
export declare function withoutTags(saved: unknown): unknown;
/**
 * An `encode` and a `decode` that keep `Infinity`, `NaN`, a `BigInt`, a `Date`, a `Set`, a `Map` and a typed array.
 * Spread it into the options of `connect`.
 */
export declare const tagged: {
    encode: (state: unknown) => unknown;
    decode: <S>(saved: unknown) => S;
};
