import type { Client } from "../machine/client.js";
import { get } from "../machine/net/http.js";
import type { Grant } from "../wire.js";

/** The routes of the game's own feature.py. */
export interface Own {
  /** A `post` function. Like any write, it waits on the device, and resolves once its grant is applied. */
  call<T = unknown>(name: string, args?: object): Promise<{ answer: T; grant: Grant | null }>;
  /** A `get` function. */
  ask<T = unknown>(name: string, args?: Record<string, string | number>): Promise<T>;
}

const pathOf = (name: string) => `/api/game/${encodeURIComponent(name)}`;

export function own(client: Client): Own {
  return {
    call: <T>(name: string, args: object = {}) =>
      client.write(
        { path: pathOf(name), body: { args, request_id: client.newKey() } },
        ({ answer, grant }: { answer: T; grant: Grant | null }) => ({ answer, grant }),
      ),
    ask: async <T>(name: string, args?: Record<string, string | number>) =>
      (await client.read<{ answer: T }>(get(pathOf(name), args))).answer,
  };
}
