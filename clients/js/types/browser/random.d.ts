/** Hex. `crypto.randomUUID` would do, but a page on plain HTTP does not have it. */
export declare function random(bytes: number): string;
