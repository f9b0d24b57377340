/** The arena, in which the server fights. Times are RFC 3339, on the server's clock. */
import type { Client } from "../machine/client.js";
import type { Fight, Lobby, LogEntry } from "../wire.js";
export interface Arena {
    lobby(): Promise<Lobby>;
    /** Saves, and makes the saved team the player's defence. */
    enter(): Promise<Lobby>;
    /** Saves, and spends a ticket. Without `autoplay`, go on with `act`. */
    attack(offer: string, options?: {
        autoplay?: boolean;
    }): Promise<Fight>;
    /** `fight` is the last answer. An `action` of null leaves the rest to autoplay. */
    act(fight: Pick<Fight, "fight" | "actions">, action: object | null): Promise<Fight>;
    fight(id: string): Promise<Fight>;
    log(): Promise<{
        attacks: LogEntry[];
        defences: LogEntry[];
    }>;
}
export declare function arena(client: Client, save: () => Promise<unknown>): Arena;
