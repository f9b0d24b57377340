/** Leaderboards and tiles. Times are RFC 3339, on the server's clock. */

import type { Client } from "../machine/client.js";
import { get } from "../machine/net/session.js";
import type { Player } from "../wire.js";

export interface Board {
  kind: "best" | "latest" | "sum" | "average" | "heat";
  ascending: boolean;
  span: "day" | "week" | "month" | "season" | "all";
  period: string;
  ends_at: string | null;
  /** Whether it takes `submit`. */
  client: boolean;
  /** The last place that gets each prize. */
  prizes: number[];
}

export interface BoardEntry extends Player {
  rank: number;
  /** A string, since it can be past 1e308. */
  score: string;
  at: string;
}

export interface BoardPage {
  period: string;
  ends_at: string | null;
  entries: BoardEntry[];
  next: string | null;
}

export interface Standing extends Omit<BoardPage, "next"> {
  total: number;
  me: BoardEntry | null;
}

/** `period` is "current", "previous", or any day of the period, such as "2027-01-31". */
export interface Boards {
  list(): Promise<Record<string, Board>>;
  page(board: string, query?: { period?: string; limit?: number; cursor?: string }): Promise<BoardPage>;
  me(board: string, query?: { period?: string }): Promise<Standing>;
  around(board: string, query?: { period?: string; limit?: number }): Promise<Standing>;
  /** Waits on the device until the server answers, and gives what the entry then shows. */
  submit(board: string, score: number | string): Promise<{ period: string; score: string | null }>;
}

export interface Tile {
  tile: number;
  holder: Player | null;
  heat: number;
  /** What taking it costs now. */
  price: number;
  frozen: boolean;
  reserved_until: string | null;
}

export interface TilePage {
  count: number;
  currency: string;
  tiles: Tile[];
  next: string | null;
}

export interface OwnTiles {
  held: Tile[];
  reserved: Tile[];
  lost: { id: number; tile: number; to: Player | null; price: number; at: string }[];
}

export interface Deal {
  tiles: Tile[];
  price: number;
}

export interface Tiles {
  page(query?: { order?: "heat" | "tile"; limit?: number; cursor?: string }): Promise<TilePage>;
  /** `after` is the `id` of the last loss that the player has been told of. */
  mine(query?: { after?: number }): Promise<OwnTiles>;
  /** No tiles ends a reservation early. */
  reserve(tiles: number[]): Promise<Deal>;
  take(tiles: number[], maxPrice: number): Promise<Deal>;
  heat(tile: number, amount: number): Promise<Deal>;
}

export function boards(client: Client): Boards {
  const at = (board: string) => `/api/boards/${encodeURIComponent(board)}`;
  return {
    list: async () => (await client.read<{ boards: Record<string, Board> }>(get("/api/boards"))).boards,
    page: (board, query) => client.read(get(at(board), query)),
    me: (board, query) => client.read(get(`${at(board)}/me`, query)),
    around: (board, query) => client.read(get(`${at(board)}/around`, query)),
    submit: (board, score) =>
      client.write(
        at(board),
        { request_id: client.newKey(), score },
        (answer: { period: string; score: string | null }) => ({
          period: answer.period,
          score: answer.score,
        }),
      ),
  };
}

export function tiles(client: Client): Tiles {
  const deal = (door: string, body: object) =>
    client.write(
      `/api/tiles/${door}`,
      { ...body, request_id: client.newKey() },
      ({ tiles, price }: Deal) => ({
        tiles,
        price,
      }),
    );
  return {
    page: (query) => client.read(get("/api/tiles", query)),
    mine: (query) => client.read(get("/api/tiles/mine", query)),
    reserve: (tiles) => deal("reserve", { tiles }),
    take: (tiles, maxPrice) => deal("take", { tiles, max_price: maxPrice }),
    heat: (tile, amount) => deal("heat", { tile, amount }),
  };
}
