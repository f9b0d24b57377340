/** The part of RFC 6902 that the SDK and a dismantle use. */
import { type Doc, type Json } from "./value.js";
export type Operation = {
    op: "add" | "replace";
    path: string;
    value: Json;
} | {
    op: "remove";
    path: string;
};
export declare function diff(old: Doc, next: Doc): Operation[];
export declare function patched(doc: Doc, patch: Operation[]): Doc;
