/** What a game may ask of a run. Each changes the copy at once, and leaves the sending to the engine. */

import { GrantlaneError } from "../errors.js";
import { type Doc, byteLength, clone } from "../json/value.js";
import type { Uid } from "../wire.js";
import type { Entry } from "./copy.js";
import { fileOf, readFile } from "./files.js";
import { textOf } from "./rules/base.js";
import { orphaned } from "./rules/gates.js";
import { removeItems, uidsIn } from "./rules/items.js";
import { receiptsOfFile } from "./rules/receipts.js";
import type { Run } from "./run.js";
import { demand, isText } from "./settings.js";
import { setAside } from "./steps/aside.js";
import type { State } from "./types.js";

const MOST_ENTRIES = 10_000;
const FRESH_START = "fresh_start";

export function enqueue(run: Run, path: string, body: object): Entry {
  const { outbox } = run.copy;
  if (outbox.length >= MOST_ENTRIES) {
    throw new GrantlaneError("queue_full", `${MOST_ENTRIES} writes are already waiting for the server`);
  }
  const entry = { id: run.ports.random(8), path, body: clone(body) as Doc };
  const waits =
    run.trouble || run.halt || run.refusal || run.mirror.error || !run.inStep || run.held.ids.size;
  if (!waits) run.prompt.add(entry.id);
  // The state that earned it is stored with it, along with whatever the caller changes next.
  queueMicrotask(() => run.mirror.capture());
  run.update({ outbox: [...outbox, entry] });
  return entry;
}

export function consume(run: Run, uid: Uid, reason: string): void {
  demand(Number.isFinite(uid) || isText(uid, 200), "a uid must be a number, or 1 to 200 characters");
  demand(isText(reason, 200), "a reason must be 1 to 200 characters");
  const state = run.mirror.current();
  const inventory = run.copy.shape?.inventory ?? null;
  const claims = [...run.copy.claims, { uid, reason }];
  if (!uidsIn(state, inventory).has(String(uid))) return run.update({ claims });
  const draft = clone(state);
  removeItems(draft, inventory, [uid]);
  run.mirror.commit(draft, "grant", { claims });
}

export function freshStart(run: Run, state?: State): void {
  const next = state === undefined ? run.game.fresh() : run.game.saveOf("the state", () => state);
  run.mirror.capture();
  const inventory = run.copy.shape?.inventory;
  // Unclaimed, the old items would count as missing, and come back.
  const kept = inventory ? uidsIn(next, inventory) : new Set();
  const gone = inventory
    ? [...uidsIn(run.copy.state, inventory)].filter((uid) => !kept.has(uid) && isText(uid, 200))
    : [];
  const claims = [...run.copy.claims, ...gone.map((uid) => ({ uid, reason: FRESH_START }))];
  replace(run, next, { claims });
}

export function exportSave(run: Run): string {
  run.mirror.capture();
  const { copy } = run;
  const refused = run.mirror.error?.code === "unsavable" && copy.refused;
  return refused || fileOf(copy, run.game.settings.realm, "save", textOf(copy.state));
}

export function importSave(run: Run, file: string): void {
  const { state, ack, grants = [] } = readFile(file, run.copy, run.game);
  const [bytes, limit] = [byteLength(textOf(state)), run.copy.shape?.save_bytes ?? Infinity];
  if (bytes > limit) {
    const detail = `the save is ${bytes} bytes, and the limit is ${limit}`;
    throw new GrantlaneError("too_large", detail, { problem: { bytes, limit } });
  }
  run.mirror.capture();
  const { receipts, refused } = run.copy;
  const { held, isDoubtful } = receiptsOfFile(receipts, ack, grants);
  replace(run, state, { ack, receipts: held, refused: refused === file ? null : refused });
  // Only an open shows whether the server still means those grants by those numbers.
  run.due.open ||= isDoubtful;
  run.due.drain = true;
}

/** The player's own choice of another state. The old one goes into history even if it was saved: a rewind may have lost that. */
function replace(run: Run, state: Doc, changes: Partial<Run["copy"]>): void {
  const { state: old, played, base, flights, outbox } = run.copy;
  run.mirror.commit(state, "load", {
    ...changes,
    outbox: orphaned(outbox),
    force: true,
    played: true,
    changedAt: run.ports.clock.now(),
  });
  run.prompt.clear();
  if (played || flights.length || base.ver) setAside(run, "replaced", textOf(old));
}
