/** The steps that a history is made of. One that makes no sense just then does nothing. */

import type { Lane } from "../../clients/js/src/api/lane.js";
import type { Device } from "./device.js";
import { AILMENTS } from "./disk.js";
import type { Save } from "./game.js";
import type { Host } from "./host.js";
import { marksIn } from "./marks.js";
import type { Page } from "./page.js";
import type { Record } from "./record.js";
import type { Event } from "./vocabulary.js";
import type { Fault, World } from "./world.js";

export interface Scene {
  world: World;
  record: Record;
  host: Host;
  devices: Device[];
  /** The one in the player's hands. */
  device: Device;
  /** What the player has exported. */
  files: string[];
}

type Step = (scene: Scene) => unknown;
type InGame = (scene: Scene, page: Page) => unknown;

const inGame =
  (step: InGame): Step =>
  (scene) =>
    scene.device.page?.isPlayable && step(scene, scene.device.page);

const calling = (event: Event, action: (lane: Lane<Save>) => unknown) =>
  inGame(({ world, device }, page) => (world.count(event, device.name), page.call(action)));

const withItem = (event: Event, action: (lane: Lane<Save>, uid: string) => unknown) =>
  inGame(({ world, device }, page) => {
    const item = world.dice.pick(page.game.state.bag);
    if (!item) return;
    world.count(event, device.name);
    if (event === "consume") device.changed(page);
    page.call((lane) => action(lane, item.uid));
  });

const play = inGame(({ world, device }, page) => device.play(page, world.dice.chance(0.4)));

const gatedBattle = inGame((scene, page) => {
  while (page.game.state.floor < 2) scene.device.play(page, true);
  calling("gated battle", (lane) => lane.battle("gated"))(scene);
});

function pickUp(scene: Scene): void {
  scene.device = scene.world.dice.pick(scene.devices);
}

function crash({ world, device }: Scene): void {
  const fuse = world.dice.between(1, 25);
  if (device.page) device.page.fuse = fuse;
  else device.start(fuse);
}

function close({ world, device }: Scene): void {
  if (!device.page) return;
  world.count("page closed", device.name);
  device.page.close();
}

/** Calls `end` after a while. */
function spell({ time, dice }: World, end: () => void): void {
  time.after(dice.between(1000, 40_000), end);
}

function goOffline({ world, device: { link, name } }: Scene): void {
  world.count("offline spell", name);
  link.isOffline = true;
  spell(world, () => (link.isOffline = false));
}

function harmStorage({ world, device: { disk } }: Scene): void {
  disk.ailment = world.dice.pick(AILMENTS);
  spell(world, () => (disk.ailment = null));
}

function breakGame({ world: { dice }, device }: Scene): void {
  const { game } = device.page ?? device.start();
  game.throws[dice.pick(["set", "hook"] as const)] = dice.between(1, 3);
}

const overflow = inGame(({ world, record, device }, page) => {
  const { state } = page.game;
  const copy = page.client.engine?.run.copy;
  // A device keeps only the last state that it could not save.
  const unsavable = copy?.asides.filter(({ why }) => why === "unsavable");
  const [older, current] = [marksIn(copy?.refused, unsavable), marksIn(state)];
  record.excuse("unsavable", (mark, { isSaved }) => older.has(mark) && !current.has(mark) && !isSaved);
  world.count("unsavable value", device.name);
  state.power = Infinity;
  device.changed(page);
  spell(world, () => mend(device));
});

export function mend(device: Device): void {
  const { page } = device;
  if (!page || page.game.state.power === 1) return;
  page.game.state.power = 1;
  device.changed(page);
}

const exportFile = inGame(({ world, device, files }, page) => {
  const file = page.lane.exportSave();
  // A file from before the device's first open, or of a refused state, is no file of this account's save.
  const { generation, save } = JSON.parse(file);
  if (generation === null || !save) return;
  world.count("export", device.name, `${files.push(file)}`);
});

const importFile = inGame(({ world, record, device, files }, page) => {
  const file = world.dice.pick(files);
  // Likewise, a device that has not opened the realm cannot know the file for its own.
  if (!file || page.client.engine?.run.copy.generation === null) return;
  world.count("import", device.name, `${files.indexOf(file) + 1}`);
  for (const mark of marksIn(file)) record.rolledBack.delete(mark);
  if (world.counts.rewind) record.imported.push(JSON.parse(file));
  device.changed(page);
  page.call((lane) => lane.importSave(file));
});

function sleep({ world }: Scene): void {
  world.count("sleep");
  world.time.skip(world.dice.between(60_000, 900_000));
}

// The tests pin histories by seed and step, and a change to this list makes others of them.
export const STEPS: [weight: number, step: Step, needs?: Fault][] = [
  [20, play],
  [5, calling("battle", (lane) => lane.battle("open"))],
  [3, gatedBattle],
  [2, calling("purchase", (lane) => lane.buy("club"))],
  [2, calling("claim", (lane) => lane.claim("chest"))],
  [3, withItem("consume", (lane, uid) => lane.consume(uid, "sell"))],
  [3, withItem("dismantle", (lane, uid) => lane.dismantle([uid]))],
  [6, calling("save", (lane) => lane.save())],
  [3, calling("drain", (lane) => lane.drain())],
  [1, calling("revert", (lane) => lane.revert())],
  [4, ({ host }) => host.gift()],
  [9, pickUp],
  [4, close],
  [1, sleep],
  [5, crash, "crashes"],
  [3, goOffline, "network"],
  [4, harmStorage, "storage"],
  [4, breakGame, "hooks"],
  [2, overflow, "unsavable"],
  [3, ({ host }) => host.snapshot(), "rewinds"],
  [4, ({ host }) => host.rewind(), "rewinds"],
  [2, ({ host }) => host.rollBack(), "rollbacks"],
  [3, exportFile, "files"],
  [3, importFile, "files"],
];

/** What a player does about what the device shows, sooner or later. */
export function respond({ world, device }: Scene): void {
  const { page, name } = device;
  const { dice } = world;
  const [isPrompt, choice] = [dice.chance(0.5), dice.pick(["mine", "theirs"] as const)];
  if (!isPrompt) return;
  if (!page) return void device.start();
  device.choose(choice);
  if (page.lane.status.state !== "elsewhere") return;
  world.count("take-over", name);
  page.call((lane) => lane.takeOver());
}
