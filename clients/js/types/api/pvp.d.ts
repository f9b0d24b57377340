/** Live matches. The SDK does the polling, and reads no clock: the server says how many seconds are left. */
import type { Client } from "../machine/client.js";
import type { MatchState, Rating, Settled, Ticket } from "../wire.js";
export type Result = "win" | "loss" | "draw";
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
