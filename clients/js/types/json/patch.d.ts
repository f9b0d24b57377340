/** The part of RFC 6902 that a dismantle's answer uses, as do the flights and notes that earlier releases stored. */
import { type Doc, type Json } from "./value.js";
export type Operation = {
    op: "add" | "replace";
    path: string;
    value: Json;
} | {
    op: "remove";
    path: string;
};
export declare function patched(doc: Doc, patch: Operation[]): Doc;
