/** Ends the faults, lets each device have its say, and then looks at the account from outside. */

import { covers } from "../../clients/js/src/machine/rules/ack.js";
import type { Device } from "./device.js";
import { marksIn } from "./marks.js";
import { type Scene, mend } from "./steps.js";

// Longer than any spell, hung write, late request or wait before a retry.
const LULL_MS = 46_000;
const TRIES = 8;
// A minute has two polls of two requests, and twelve autosaves of a game that stamps the time.
const IDLE_MS = 60_000;
const IDLE_REQUESTS = 20;

export async function bringToRest(scene: Scene): Promise<void> {
  const { world, devices } = scene;
  world.note("  the faults end");
  world.faults.clear();
  for (const device of devices) {
    device.link.isOffline = false;
    device.disk.ailment = null;
    mend(device);
    if (!device.page) continue;
    device.page.fuse = Infinity;
    Object.assign(device.page.game.throws, { set: 0, hook: 0 });
  }
  await world.time.pass(LULL_MS);
  for (const device of devices) {
    await settle(scene, device);
    // The copy that this page could not claim is still to be heard.
    if (device.disk.isBlocked) {
      device.page?.close();
      await world.time.pass(1000);
      await settle(scene, device);
    }
    if (device === devices.at(-1)) await idle(scene, device);
    device.page?.close();
    await world.time.pass(1000);
  }
}

async function settle({ world }: Scene, device: Device): Promise<void> {
  const page = device.page ?? device.start();
  await world.time.pass(LULL_MS, () => page.isConnected);
  let state = "";
  for (let tries = 0; tries < TRIES && state !== "saved"; tries++) {
    state = "";
    device.choose(world.dice.pick(["mine", "theirs"] as const));
    page.call(async (lane) => ({ state } = await lane.takeOver()));
    await world.time.pass(LULL_MS, () => state !== "");
    // Battles may be waiting for their budget.
    if (state === "saving") await world.time.pass(LULL_MS);
  }
  const { code = "", detail = "" } = page.lane.status;
  world.demand(state === "saved", "rest", `${device.name} is ${state || "busy"} ${code} ${detail}`);
}

async function idle(scene: Scene, device: Device): Promise<void> {
  const { world } = scene;
  const before = device.link.requests.length;
  await world.time.pass(IDLE_MS);
  const made = device.link.requests.length - before;
  world.demand(made <= IDLE_REQUESTS, "spin", `${device.name} made ${made} requests in an idle minute`);
  await settle(scene, device);
}

export async function audit({ world, record, host, devices }: Scene): Promise<void> {
  const { server } = world;
  const { data } = await server.stored();
  const [final, kept] = [marksIn(data), await host.keptMarks()];
  const refused = marksIn(devices.map(({ disk }) => disk.read()?.refused));
  const lost: string[] = [];
  for (const [mark, { isSaved }] of record.owed) {
    if (final.has(mark)) world.count("mark in the final save", "", mark);
    else if (kept.has(mark)) world.count("mark in history", "", mark);
    else if (refused.has(mark)) world.count("mark in a refused save", "", mark);
    else lost.push(isSaved ? `${mark} (reported as saved)` : mark);
  }
  world.demand(!lost.length, "kept", `nothing holds ${lost.join(", ")}`);

  const waiting = (await server.grants()).filter(({ seq, gid, state, extra }) => {
    if (state !== "acked") return true;
    if (!Object.keys(extra).length || data?.applied.includes(gid)) return false;
    const isMistaken = record.imported.some(
      ({ ack, grants, save }) =>
        covers(ack, seq) && !grants.some((each) => each.seq === seq) && !save.applied.includes(gid),
    );
    if (isMistaken) world.count("grant excused: file", "", gid);
    return !isMistaken;
  });
  const named = waiting.map(({ seq, gid, state }) => `${gid} (${seq}, ${state})`);
  world.demand(!waiting.length, "delivered", `the final save lacks ${named.join(", ")}`);
  const uids = data?.bag.map(({ uid }) => uid) ?? [];
  world.demand(new Set(uids).size === uids.length, "once", "the final save holds an item twice");
}
