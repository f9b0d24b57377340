/** The arena, in which the server fights. Times are RFC 3339, on the server's clock. */

import * as routes from "../generated/routes.js";
import type { Client } from "../machine/client.js";
import type { Call } from "../machine/net/http.js";
import { patiently } from "../machine/net/patience.js";
import type { Fight, Lobby, LogEntry } from "../wire.js";

const TRIES = 5;

export interface Arena {
  lobby(): Promise<Lobby>;
  /** Saves, and makes the saved team the player's defence. */
  enter(): Promise<Lobby>;
  /** Saves, and spends a ticket. Without `autoplay`, go on with `act`. */
  attack(offer: string, options?: { autoplay?: boolean }): Promise<Fight>;
  /** `fight` is the last answer. An `action` of null leaves the rest to autoplay. */
  act(fight: Pick<Fight, "fight" | "actions">, action: object | null): Promise<Fight>;
  fight(id: string): Promise<Fight>;
  log(): Promise<{ attacks: LogEntry[]; defences: LogEntry[] }>;
}

export function arena(client: Client, save: () => Promise<unknown>): Arena {
  const send = (call: Call<Fight>) =>
    patiently(client.ports.clock, () => client.read(call), TRIES, client.life.signal);
  return {
    lobby: () => client.read(routes.readLobby()),
    enter: () => save().then(() => client.read(routes.enterArena())),
    attack: (offer, { autoplay = true } = {}) =>
      save().then(() => send(routes.startAttack({ request_id: client.newKey(), offer, autoplay }))),
    act: async ({ fight, actions }, action) =>
      send(
        routes.actInFight({ fight, number: actions + 1, action: action as Record<string, unknown> | null }),
      ),
    fight: (fight) => client.read(routes.readFight({ fight })),
    log: () => client.read(routes.readLog()),
  };
}
