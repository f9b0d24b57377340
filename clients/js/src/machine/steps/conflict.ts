import { type GrantlaneError, failure } from "../../errors.js";
import { type Doc, clone } from "../../json/value.js";
import type { BothSides, Stored } from "../net/answers.js";
import { ackIn } from "../rules/ack.js";
import { baseFrom } from "../rules/base.js";
import { tellingDifferences } from "../rules/differences.js";
import { orphaned } from "../rules/gates.js";
import { linksOf } from "../rules/lineage.js";
import { savedAtFollowing } from "../rules/receipts.js";
import type { Run } from "../run.js";
import type { Choice, Conflict, State, Why } from "../types.js";
import { setAside } from "./aside.js";

/** Replaces the copy's state with the server's. The game gets it at the next `attach`. */
export function takeTheirs(run: Run, stored: Stored, why: Why): void {
  const { shape, outbox } = run.copy;
  const state = stored.data ?? run.game.fresh();
  run.update({
    state,
    played: false,
    ack: stored.data && shape && ackIn(state, shape),
    receipts: [],
    base: baseFrom(stored, state),
    epoch: run.epoch,
    savedAt: stored.saved_at,
    generation: stored.generation,
    changedAt: stored.saved_at ? Date.parse(stored.saved_at) - run.skew : run.ports.clock.now(),
    lineage: linksOf(stored.write_id),
    claims: [],
    force: false,
    flights: [],
    outbox: orphaned(outbox),
  });
  run.mirror.detach(why);
  run.inStep = true;
  run.refusal = run.rewoundTo = null;
  run.due.drain = true;
}

export async function resolveConflict(run: Run, error: GrantlaneError): Promise<void> {
  const { current } = error.problem as unknown as BothSides;
  const conflict = describe(run, error);
  run.inStep = false;
  run.refusal = run.trouble = null;
  run.prompt.clear();

  const asking = new AbortController();
  const choice = await new Promise<Choice>((resolve) => {
    const choose = (chosen: Choice) => {
      if (!asking.signal.aborted) run.conflict = null;
      asking.abort();
      resolve(chosen);
    };
    run.conflict = { code: error.code, choose };
    for (const tell of run.onConflict) tell();
    // Nothing comes of this choice, since the run has ended.
    run.life.signal.addEventListener("abort", () => choose("mine"), { signal: asking.signal });
    run.host.changed();
    // If the player cannot be asked, the conflict stands until `revert`, or the next start.
    run.game.tell("the dialog", () => ask(run, conflict, asking.signal).then(choose));
  });
  run.life.signal.throwIfAborted();

  // An idle game has played on while the player thought.
  run.mirror.capture();
  if (choice === "theirs") {
    setAside(run, "conflict");
    return takeTheirs(run, current, "conflict");
  }
  const { ver, generation } = current;
  const savedAt = savedAtFollowing(run.copy, current);
  run.update({ base: { ver, state: null }, epoch: run.epoch, savedAt, generation, force: true });
  run.rewoundTo = null;
  run.due.save = true;
}

function describe(run: Run, error: GrantlaneError): Conflict<State> {
  const { current, yours, path } = error.problem as unknown as BothSides;
  const { state, shape, changedAt } = run.copy;
  const now = Date.parse(yours.received_at);
  const playedAt = new Date(Math.min(changedAt + run.skew, now)).toISOString();
  const decoded = (save: Doc | null) => {
    try {
      return save && run.game.stateOf(save);
    } catch {
      return null;
    }
  };
  return {
    code: error.code as Conflict<State>["code"],
    ...(path !== undefined && { path }),
    ...(run.rewoundTo !== null && { rewound: true }),
    now: yours.received_at,
    mine: { summary: yours.summary, at: playedAt, state: decoded(state) },
    theirs: { summary: current.summary, at: current.saved_at, state: decoded(current.data) },
    differences: clone(tellingDifferences(state, current.data ?? {}, shape?.ack ?? "", now)),
  };
}

async function ask(run: Run, conflict: Conflict<State>, signal: AbortSignal): Promise<Choice> {
  const { onConflict } = run.game.settings;
  if (onConflict) {
    try {
      const choice = await onConflict(conflict);
      if (choice === "mine" || choice === "theirs") return choice;
      throw new Error('it must give "mine" or "theirs"');
    } catch (cause) {
      run.game.report(failure("hook_failed", "`onConflict` failed", cause));
    }
  }
  return run.ports.player.ask(conflict, signal);
}
