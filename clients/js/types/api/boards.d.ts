/** Leaderboards and tiles. Times are RFC 3339, on the server's clock. */
import type { Client } from "../machine/client.js";
import type { Board, BoardPage, Deal, OwnTiles, Standing, TilePage } from "../wire.js";
/** `period` is "current", "previous", or any day of the period, such as "2027-01-31". */
export interface Boards {
    list(): Promise<Record<string, Board>>;
    page(board: string, query?: {
        period?: string;
        limit?: number;
        cursor?: string;
    }): Promise<BoardPage>;
    me(board: string, query?: {
        period?: string;
    }): Promise<Standing>;
    around(board: string, query?: {
        period?: string;
        limit?: number;
    }): Promise<Standing>;
    /** Waits on the device until the server answers, and gives what the entry then shows. */
    submit(board: string, score: number | string): Promise<{
        period: string;
        score: string | null;
    }>;
}
export interface Tiles {
    page(query?: {
        order?: "heat" | "tile";
        limit?: number;
        cursor?: string;
    }): Promise<TilePage>;
    /** `after` is the `id` of the last loss that the player has been told of. */
    mine(query?: {
        after?: number;
    }): Promise<OwnTiles>;
    /** No tiles ends a reservation early. */
    reserve(tiles: number[]): Promise<Deal>;
    take(tiles: number[], maxPrice: number): Promise<Deal>;
    heat(tile: number, amount: number): Promise<Deal>;
}
export declare function boards(client: Client): Boards;
export declare function tiles(client: Client): Tiles;
