/** Live matches. The SDK does the polling, and reads no clock: the server says how many seconds are left. */
import type { Client } from "../machine/client.js";
import type { Player, Rating } from "../wire.js";
export type Result = "win" | "loss" | "draw";
export interface Ticket {
    ticket: string;
    status: "queued" | "ready_check" | "matched" | "done" | "cancelled" | "expired";
    /** What is left of the lease, or of the ready check. */
    seconds: number | null;
    accepted: boolean;
    match: string | null;
}
export interface Settled {
    ending: "agreed" | "conceded" | "disputed" | "overruled" | "judged" | "late" | "silence" | "abandoned";
    /** Null if no rating moved. */
    result: Result | null;
    rating_change: number;
}
export interface MatchState {
    match: string;
    side: 0 | 1;
    opponent: Player;
    seed: string;
    /** All so far, of both sides. The opponent's `data` is their word: check it. */
    turns: {
        seq: number;
        side: 0 | 1;
        data: Record<string, unknown>;
    }[];
    sent: number;
    report: Result | null;
    /** Once this is set, report within `seconds`, or theirs stands. */
    opponent_report: Result | null;
    seconds: number | null;
    settled: Settled | null;
    /** Where the game judges the match: the side that is on the clock, and what it had left at the last poll. */
    to_move: 0 | 1 | null;
    move_seconds: number | null;
}
export interface Match {
    readonly state: MatchState;
    /** Null if the player left or switched accounts, or the lane was closed, before it settled. */
    readonly ended: Promise<Settled | null>;
    send(data: object): Promise<void>;
    report(result: Result): Promise<void>;
    /** Stops polling. To the server that is silence, which loses. */
    leave(): void;
}
export interface Search {
    /** Asks the player, who has that many seconds. By default it accepts. */
    onReadyCheck?: (seconds: number) => boolean | Promise<boolean>;
    /** Hears each answer about the ticket. A ready check that the other side dodges goes back to `queued`. */
    onTicket?: (ticket: Ticket) => void;
    /** Hears of each new turn and report, and of the end. */
    onChange?: (state: MatchState) => void;
    /** Cancels the search. */
    signal?: AbortSignal;
}
export interface Pvp {
    queues(): Promise<Record<string, {
        record: Rating;
        ticket: Ticket | null;
    }>>;
    /** Null if the ticket was cancelled or expired. After a reload, it picks up the ticket or match that was on. */
    find(queue: string, search?: Search): Promise<Match | null>;
    /** As `find`, but it never joins. It also gives the last match if that has ended, so the player can be told how. */
    resume(queue: string, search?: Search): Promise<Match | null>;
}
export declare function pvp(client: Client): Pvp;
