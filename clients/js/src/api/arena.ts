/** The arena, in which the server fights. Times are RFC 3339, on the server's clock. */

import type { Client } from "../machine/client.js";
import { patiently } from "../machine/net/patience.js";
import { get, post } from "../machine/net/session.js";
import type { FightEvent, Player, Rating, Replay, Team, Unit } from "../wire.js";

const TRIES = 5;

export interface Lobby {
  record: Rating;
  tickets: number;
  next_ticket_at: string | null;
  week_ends_at: string;
  /** The least rating for each of the week's rewards. */
  rewards: number[];
  defence: Team | null;
  open_fight: string | null;
  opponents: { offer: string; player: Player; units: Unit[] }[];
}

export interface Fight {
  fight: string;
  attacker: Unit[];
  defender: Unit[];
  events: FightEvent[];
  actions: number;
  /** What there is to choose, while the fight is open. */
  prompt: Record<string, unknown> | null;
  seconds: number | null;
  winner: "attacker" | "defender" | null;
  abandoned: boolean;
  rating: number | null;
  rating_change: number | null;
  replay: Replay | null;
  /** The other player, or null if they are banned. */
  player: Player | null;
}

export interface LogEntry {
  fight: string;
  at: string;
  player: Player | null;
  winner: "attacker" | "defender";
  rating_change: number | null;
}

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
  const send = <T>(door: string, body: object) =>
    patiently(
      client.ports.clock,
      () => client.read<T>(post(`/api/arena/${door}`, body)),
      TRIES,
      client.life.signal,
    );
  return {
    lobby: () => client.read(get("/api/arena")),
    enter: () => save().then(() => client.read(post("/api/arena/enter", {}))),
    attack: (offer, { autoplay = true } = {}) =>
      save().then(() => send("attack", { request_id: client.newKey(), offer, autoplay })),
    act: ({ fight, actions }, action) => send("act", { fight, number: actions + 1, action }),
    fight: (fight) => client.read(get("/api/arena/fight", { fight })),
    log: () => client.read(get("/api/arena/log")),
  };
}
