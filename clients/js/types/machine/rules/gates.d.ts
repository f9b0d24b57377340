/** Wins that the stored save does not allow yet, because the state that earned them was replaced. */
import type { Copy, Entry } from "../copy.js";
export declare const isBattle: (entry: Entry) => boolean;
/** The outbox once the state in which its writes were made has given way to another. */
export declare const orphaned: (outbox: Entry[]) => {
    orphan: boolean;
    id: string;
    path: string;
    body: import("../../json/value.js").Doc;
    tries?: number;
    rechained?: boolean;
    overtook?: boolean;
    gate?: {
        ver: number;
        requires: Record<string, number>;
    } | null;
    seal?: {
        epoch: string;
        base_ver: number;
    } | null;
}[];
export declare function isLocked({ gate }: Entry, { base }: Copy): boolean;
