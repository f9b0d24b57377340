export type Json = null | boolean | number | string | Json[] | Doc;
export interface Doc {
    [key: string]: Json;
}
export type Container = Json[] | Doc;
export declare function isDoc(value: unknown): value is Doc;
export declare function isContainer(value: unknown): value is Container;
/** A copy as JSON would give it, in which no two places share an object. */
export declare function clone<T>(value: T): T;
export declare function byteLength(text: string): number;
/** Own members only: a player may well name something `constructor`. */
export declare function member(parent: Json | undefined, key: string): Json | undefined;
/** Plain assignment to `__proto__` would set the prototype, and store nothing. */
export declare function setMember(parent: Container, key: string, value: Json): void;
export declare function removeMember(parent: Container, key: string): void;
