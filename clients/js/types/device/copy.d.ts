/**
 * All that a device knows of one realm. It is stored in one write, so a crash never parts the state from its
 * ack, its claims or its outbox. Nothing in it is changed in place. Later releases must go on reading it.
 */
import type { Doc } from "../json/value.js";
import type { Shape } from "../net/answers.js";
import type { Uid } from "../wire.js";
export interface Ack {
    through: number;
    also: number[];
}
export interface Claim {
    uid: Uid;
    reason: string;
}
/** The stored save that a copy follows. With no `state`, the next save is whole. */
export interface Base {
    ver: number;
    state: Doc | null;
    /** What the server holds, where that is not how `JSON.stringify` spells `state`. */
    text?: string;
}
/** A save that may have reached the server. It holds its claims and its `force` until it is answered. */
export interface Flight {
    id: string;
    method: "POST" | "PATCH";
    body: string;
    claims: Claim[];
    force: boolean;
}
/** A keyed write that waits for its answer. */
export interface Entry {
    id: string;
    path: string;
    /** With its key, and without the epoch. */
    body: Doc;
    /** How often a late battle met a spent spawn budget. */
    tries?: number;
    /** It is the first battle of a new chain. */
    rechained?: boolean;
    /** It was sent ahead of held battles, so it may have landed though it is not the first. */
    overtook?: boolean;
    /** What a dismantle was sent with. While this is set, the stored save may have changed. */
    seal?: {
        epoch: string;
        base_ver: number;
    } | null;
}
export interface Copy {
    /** Null until the realm is first opened, as are `generation` and `shape`. */
    account: string | null;
    generation: number | null;
    shape: Shape | null;
    schema: number;
    state: Doc;
    /** On the device's clock, and only for showing. */
    changedAt: number;
    ack: Ack | null;
    base: Base;
    claims: Claim[];
    force: boolean;
    /** One at most, but a closing page may add a second. */
    flights: Flight[];
    outbox: Entry[];
    /** See sync/lineage.ts. */
    writer: string;
    lineage: string[];
    /** The player asked to delete the account, so a new one must not inherit this copy. */
    deleting: boolean;
}
export declare function newCopy(state: Doc, schema: number): Copy;
