/** Leaderboards and tiles. Times are RFC 3339, on the server's clock. */

import * as routes from "../generated/routes.js";
import type { Client } from "../machine/client.js";
import type { Write } from "../machine/net/http.js";
import type { Board, BoardPage, Deal, OwnTiles, Standing, TilePage } from "../wire.js";

/** `period` is "current", "previous", or any day of the period, such as "2027-01-31". */
export interface Boards {
  list(): Promise<Record<string, Board>>;
  page(board: string, query?: { period?: string; limit?: number; cursor?: string }): Promise<BoardPage>;
  me(board: string, query?: { period?: string }): Promise<Standing>;
  around(board: string, query?: { period?: string; limit?: number }): Promise<Standing>;
  /** Waits on the device until the server answers, and gives what the entry then shows. */
  submit(board: string, score: number | string): Promise<{ period: string; score: string | null }>;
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
  return {
    list: async () => (await client.read(routes.listBoards())).boards,
    page: (board, query) => client.read(routes.readBoard(board, query)),
    me: (board, query) => client.read(routes.readRank(board, query)),
    around: (board, query) => client.read(routes.readAround(board, query)),
    submit: (board, score) =>
      client.write(
        routes.submitScore(board, { request_id: client.newKey(), score }),
        ({ period, score }) => ({ period, score }),
      ),
  };
}

export function tiles(client: Client): Tiles {
  const deal = (write: Write<Deal>) => client.write(write, ({ tiles, price }) => ({ tiles, price }));
  return {
    page: (query) => client.read(routes.listTiles(query)),
    mine: (query) => client.read(routes.ownTiles(query)),
    reserve: (tiles) => deal(routes.reserveTiles({ tiles, request_id: client.newKey() })),
    take: (tiles, maxPrice) =>
      deal(routes.takeTiles({ tiles, max_price: maxPrice, request_id: client.newKey() })),
    heat: (tile, amount) => deal(routes.heatTile({ tile, amount, request_id: client.newKey() })),
  };
}
