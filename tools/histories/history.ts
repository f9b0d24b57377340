/** Plays one history. */

import { Device } from "./device.js";
import { Dice } from "./dice.js";
import { styleOf } from "./game.js";
import { Host } from "./host.js";
import { Record } from "./record.js";
import { audit, bringToRest } from "./rest.js";
import type { Address } from "./server.js";
import { STEPS, type Scene, respond } from "./steps.js";
import { World } from "./world.js";

export const ALL_STEPS = Array.from({ length: 80 }, (_, index) => index);
// From the same instant, through the middle of a request, to past an autosave.
const PAUSES_MS = [0, 0, 30, 100, 300, 1200, 1200, 3000, 7000];

export async function play(address: Address, seed: number, steps = ALL_STEPS): Promise<World> {
  const world = new World(seed, address);
  const record = new Record(world);
  const style = styleOf(world.dice);
  const devices: Device[] = [];
  for (const name of world.dice.pick(["AB", "ABC"]))
    devices.push(new Device(name, style, world, record, devices));
  const host = new Host(world, record, devices);
  const scene: Scene = { world, record, host, devices, device: devices[0], files: [] };
  const possible = STEPS.flatMap(([weight, step, needs]) =>
    !needs || world.faults.has(needs) ? Array<typeof step>(weight).fill(step) : [],
  );
  world.note(`  ${JSON.stringify(style)}, with ${[...world.faults].join(", ")}`);
  await world.server.signUp();
  scene.device.start();

  for (const index of steps) {
    const dice = (world.dice = new Dice(seed, index));
    const [step, pause] = [dice.pick(possible), dice.pick(PAUSES_MS)];
    respond(scene);
    await world.time.pass(0);
    await step(scene);
    await world.time.pass(pause);
    for (const device of devices) if (device.page?.lane.status.state === "saved") device.showsSaved();
    if (world.breaches.length) return world;
  }
  world.dice = new Dice(seed, "rest");
  await bringToRest(scene);
  if (!world.breaches.length) await audit(scene);
  return world;
}

/** Fewer steps that break the same invariant. */
export async function shrink(
  address: Address,
  seed: number,
  steps: number[],
  invariant: string,
): Promise<number[]> {
  let kept = steps;
  for (let size = Math.ceil(steps.length / 4); size >= 1; size = Math.floor(size / 2)) {
    for (let end = kept.length; end > 0; end -= size) {
      const fewer = [...kept.slice(0, Math.max(0, end - size)), ...kept.slice(end)];
      const { breaches } = await play(address, seed, fewer);
      if (breaches[0]?.invariant === invariant) kept = fewer;
    }
  }
  return kept;
}
