/** What the server sends, spelled as it spells it. Times are RFC 3339, on the server's clock. */
export type Uid = string | number;
export type Amounts = Record<string, number>;
/** Maps the pointers of `[save] summary` to their values. */
export type Summary = Record<string, unknown>;
export interface Item {
    uid: string;
    id: string;
    name: string;
    lane: string;
    tier: number;
    grade: string;
    attrs: Record<string, unknown>;
    origin: {
        source: string;
        gid: string;
        at: string;
        [more: string]: unknown;
    };
}
export interface Grant {
    seq: number;
    gid: string;
    source: string;
    /** An item that is offered again has the `state` and `place` that it last had in the save. */
    items: (Item & {
        state?: Record<string, unknown>;
        place?: string;
    })[];
    removes: string[];
    /** Already in the wallet: for display only. */
    currency: Amounts;
    extra: Record<string, unknown>;
    expires_at?: string;
}
export interface BattleResult {
    credited: boolean;
    reason: "lost" | "locked" | "rate_cap" | "spawn_budget" | null;
    grant: Grant | null;
    /** Only of an encounter that the server fights. */
    replay?: Replay;
    events?: FightEvent[];
}
export interface Offer {
    price: Amounts;
    left: number | null;
    restocks_at: string | null;
    locked: boolean;
}
export interface Reward {
    ready: boolean;
    ready_at: string | null;
    locked: boolean;
    claimed: number;
    /** The time away that an offline reward would pay for. */
    seconds: number;
}
export interface Quote {
    price: Amounts;
    seconds: number;
}
export interface Breeding {
    id: string;
    parents: string[];
    ready_at: string;
}
export interface LedgerPage {
    entries: {
        entry: number;
        currency: string;
        amount: number;
        balance: number;
        source: string;
        gid: string;
        at: string;
    }[];
    more: boolean;
}
export type LoginKind = "device" | "email" | "jwt" | "recovery" | "steam";
export interface Me {
    account_id: string;
    created_at: string;
    server_time: string;
    logins: LoginKind[];
    realms: {
        realm: string;
        ver: number;
        generation: number;
        saved_at: string | null;
        bytes: number;
    }[];
    limits: {
        save_bytes: number;
        realms: number;
    };
}
export interface ExportPage {
    account_id: string;
    exported_at: string;
    tables: Record<string, unknown[]>;
    next: number | null;
}
/** Another player. `name` is what their save has at `[save] name`. It is their text: never show it as markup. */
export interface Player {
    account_id: string;
    name: string | null;
}
export interface Rating {
    rating: number;
    deviation: number;
    games: number;
    wins: number;
}
export interface Unit {
    id: string | null;
    stats: Record<string, number>;
    gear: string[];
}
export interface Team {
    units: Unit[];
    tactics: Record<string, unknown>;
}
/** All that decided a fight. */
export interface Replay {
    attacker: Team;
    defender: Team;
    seed: string;
    turns: number;
    actions: Record<string, unknown>[];
    autoplay: boolean;
}
/** Its fields are the engine's own. */
export type FightEvent = Record<string, unknown>;
