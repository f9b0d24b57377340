/** What a game may ask of a run. Each changes the copy at once, and leaves the sending to the engine. */

import type { Entry } from "../device/copy.js";
import { GrantlaneError } from "../errors.js";
import { type Doc, clone, isDoc } from "../json/value.js";
import { randomId } from "../random.js";
import { demand, isText } from "../settings.js";
import type { Uid } from "../wire.js";
import { removeItems, uidsIn } from "./items.js";
import type { Run } from "./run.js";

const MOST_ENTRIES = 10_000;
const FRESH_START = "fresh_start";

export function enqueue(run: Run, path: string, body: object): Entry {
  const { outbox } = run.copy;
  if (outbox.length >= MOST_ENTRIES) {
    throw new GrantlaneError("queue_full", `${MOST_ENTRIES} writes are already waiting for the server`);
  }
  const entry = { id: randomId(8), path, body: clone(body) as Doc };
  const waits = run.trouble || run.halt || run.refusal || !run.inStep || run.held.ids.size;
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
  run.mirror.commit(draft, { claims });
}

export function freshStart(run: Run, state: object = run.game.fresh()): void {
  const next: unknown = clone(state);
  demand(isDoc(next), "a state must be an object");
  const old = run.mirror.current();
  const inventory = run.copy.shape?.inventory;
  // Unclaimed, the old items would count as missing, and come back.
  const kept = inventory ? uidsIn(next, inventory) : new Set();
  const gone = inventory
    ? [...uidsIn(old, inventory)].filter((uid) => !kept.has(uid) && isText(uid, 200))
    : [];
  const claims = [...run.copy.claims, ...gone.map((uid) => ({ uid, reason: FRESH_START }))];
  run.mirror.commit(next, { claims, force: true, changedAt: Date.now() });
}

/** Has the next step open the realm again. */
export function reopen(run: Run): void {
  run.halt = run.epoch = run.openId = null;
}
