/** Finds what two lists have in common, by Myers's shortest edit script. */
/** Rising pairs of indexes at which the two lists hold the same string. */
export declare function align(old: string[], next: string[]): [number, number][];
