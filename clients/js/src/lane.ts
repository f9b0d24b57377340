import { account } from "./account.js";
import { arena } from "./arena.js";
import { boards, tiles } from "./boards.js";
import { Client } from "./client.js";
import { economy } from "./economy.js";
import { GrantlaneError } from "./errors.js";
import { watchPage } from "./page.js";
import { pvp } from "./pvp.js";
import { type Settings, settle } from "./settings.js";
import { consume, freshStart, reopen } from "./sync/actions.js";
import type { Lane, Options, Status } from "./types.js";
import { showBadge } from "./ui/badge.js";

// `close` waits no longer than this for the server. The rest stays on the device.
const CLOSE_MS = 3000;

/** Loads the save into the game, online or not, and from then on keeps it saved. */
export async function connect<S extends object>(options: Options<S>): Promise<Lane<S>> {
  // Inside, a state is only JSON.
  const client = new Client(settle(options) as unknown as Settings);
  const lane = laneOf<S>(client);
  if (client.settings.badge) client.onStatus = showBadge(lane, client.life.signal);
  watchPage(client);
  try {
    await client.start(false);
    await client.steady();
  } catch (error) {
    client.life.abort();
    throw error;
  }
  return lane;
}

function laneOf<S extends object>(client: Client): Lane<S> {
  async function save(): Promise<Status> {
    await client.steady();
    const { engine } = client;
    engine?.run.mirror.capture();
    await engine?.hurry();
    await engine?.run.flush();
    return client.status;
  }

  return {
    ...economy(client),
    account: account(client),
    boards: boards(client),
    tiles: tiles(client),
    pvp: pvp(client),
    arena: arena(client, save),
    get status() {
      return client.status;
    },
    save,

    drain() {
      client.engine?.poll();
      return save();
    },

    consume(uid, reason) {
      consume(client.owner().run, uid, reason);
    },

    async takeOver() {
      await client.start(true);
      const { engine } = client;
      if (engine) engine.run.startsAnew = engine.run.halt?.code === "signed_out";
      // The realm may have been taken without this client having heard yet.
      if (engine && !engine.run.halt) {
        engine.poll();
        await engine.hurry();
      }
      if (engine?.run.halt) reopen(engine.run);
      return save();
    },

    async freshStart(state) {
      // Waiting battles go first, while the stored save still meets their gates.
      if (client.owner().run.copy.outbox.length) await save();
      freshStart(client.owner().run, state);
      return save();
    },

    async revert() {
      const { run } = client.owner();
      if (run.conflict) run.conflict.choose("theirs");
      else run.reverting = true;
      return save();
    },

    async close() {
      if (client.life.signal.aborted) return;
      await Promise.race([save(), new Promise((resolve) => setTimeout(resolve, CLOSE_MS))]);
      client.life.abort();
      await client.stop(new GrantlaneError("closed", "the lane is closed"));
    },
  };
}
