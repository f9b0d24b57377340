/** Keyed writes. Each is on the device before it is sent, and leaves in the change that applies its grant. */

import type { Entry } from "../device/copy.js";
import { GrantlaneError } from "../errors.js";
import type { Written } from "../net/answers.js";
import { isFinal } from "../net/http.js";
import { post } from "../net/session.js";
import { randomId } from "../random.js";
import { applyGrants, drain } from "./grants.js";
import type { Run } from "./run.js";

const SPAWN_WAIT_MS = 30_000;
const SPAWN_TRIES = 20;

export const isBattle = (entry: Entry) => entry.path === "/api/battle";

export function nextEntry(run: Run): Entry | undefined {
  const holding = performance.now() < run.held.until;
  // A battle is spent even when its gate is shut, so none is sent while saves are refused.
  const waits = (entry: Entry) => isBattle(entry) && (run.refusal || (holding && run.held.ids.has(entry.id)));
  return run.copy.outbox.find((entry) => !waits(entry));
}

export function editEntry(run: Run, id: string, changes: Partial<Entry>): void {
  run.update({
    outbox: run.copy.outbox.map((entry) => (entry.id === id ? { ...entry, ...changes } : entry)),
  });
}

export function finishEntry(run: Run, { id }: Entry, outcome: Written | GrantlaneError): void {
  run.update({ outbox: run.copy.outbox.filter((entry) => entry.id !== id) });
  for (const ids of [run.covered, run.prompt, run.held.ids]) ids.delete(id);
  const waiter = run.host.waiters.take(id);
  if (!(outcome instanceof GrantlaneError)) waiter?.resolve(outcome);
  else if (waiter) waiter.reject(outcome);
  else run.game.report(outcome);
}

export async function sendEntry(run: Run, entry: Entry): Promise<void> {
  if (entry !== run.copy.outbox[0] && !entry.overtook) editEntry(run, entry.id, { overtook: true });
  await run.flush();
  let answer: Written;
  try {
    answer = await run.send<Written>(post(entry.path, { ...entry.body, epoch: run.epoch }));
  } catch (error) {
    if (!isFinal(error)) throw error;
    return finishEntry(run, entry, error);
  }
  if (isBattle(entry) && !run.prompt.has(entry.id) && requeue(run, entry, answer.reason)) return;
  if (answer.grant && answer.replayed) {
    // A replayed grant is as it first was, and may have been revoked since. The pending list is as of now.
    await drain(run);
  } else if (answer.grant) {
    applyGrants(run, [answer.grant], false);
    run.due.drain ||= Boolean(run.copy.ack?.also.length);
  }
  finishEntry(run, entry, answer);
}

/**
 * Battles that were fought over an hour offline arrive within seconds, which the budgets take for cheating.
 * One that was declined gave nothing, so it is safe to send again under a new key.
 */
function requeue(run: Run, entry: Entry, reason: Written["reason"]): boolean {
  const late = (each: Entry) => isBattle(each) && !run.prompt.has(each.id);
  const tries = entry.tries ?? 0;
  if (reason === "rate_cap" && !entry.rechained) {
    const chain = `late-${randomId(8)}`;
    // A battle that may have landed must keep its content.
    const move = (each: Entry) =>
      late(each) && !each.overtook && each.body.chain === entry.body.chain
        ? { ...each, body: { ...each.body, chain } }
        : each;
    run.update({ outbox: run.copy.outbox.map(move) });
    editEntry(run, entry.id, { body: { ...entry.body, chain, event_id: randomId() }, rechained: true });
    return true;
  }
  if (reason === "spawn_budget" && tries < SPAWN_TRIES) {
    editEntry(run, entry.id, { body: { ...entry.body, event_id: randomId() }, tries: tries + 1 });
    const ids = new Set(run.copy.outbox.filter(late).map((each) => each.id));
    run.held = { ids, until: performance.now() + SPAWN_WAIT_MS };
    return true;
  }
  return false;
}
