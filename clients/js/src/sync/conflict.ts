import { type GrantlaneError, failure } from "../errors.js";
import { type Doc, clone } from "../json/value.js";
import type { BothSides, Stored } from "../net/answers.js";
import type { Choice, Conflict } from "../types.js";
import { askPlayer } from "../ui/dialog.js";
import { ackIn } from "./ack.js";
import { baseFrom } from "./base.js";
import { linksOf } from "./lineage.js";
import type { Run } from "./run.js";

/** Replaces the copy's state with the server's. The game gets it at the next `attach`. */
export function takeTheirs(run: Run, stored: Stored): void {
  const { shape } = run.copy;
  const state = stored.data ?? run.game.fresh();
  run.update({
    state,
    ack: stored.data && shape && ackIn(state, shape),
    base: baseFrom(stored, state),
    generation: stored.generation,
    changedAt: stored.saved_at ? Date.parse(stored.saved_at) - run.skew : Date.now(),
    lineage: linksOf(stored.write_id),
    claims: [],
    force: false,
    flights: [],
  });
  run.mirror.attached = false;
  run.inStep = true;
  run.refusal = null;
  run.due.drain = true;
}

export async function resolveConflict(run: Run, error: GrantlaneError): Promise<void> {
  const { current, yours, path } = error.problem as unknown as BothSides;
  const played = Math.min(run.copy.changedAt + run.skew, Date.parse(yours.received_at));
  const conflict: Conflict<Doc> = {
    code: error.code as Conflict<Doc>["code"],
    ...(path !== undefined && { path }),
    now: yours.received_at,
    mine: { summary: yours.summary, at: new Date(played).toISOString(), state: clone(run.copy.state) },
    theirs: { summary: current.summary, at: current.saved_at, state: clone(current.data) },
  };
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
    void ask(run, conflict, asking.signal).then(choose);
  });
  run.life.signal.throwIfAborted();

  if (choice === "theirs") return takeTheirs(run, current);
  run.update({ base: { ver: current.ver, state: null }, generation: current.generation, force: true });
  run.due.save = true;
}

async function ask(run: Run, conflict: Conflict<Doc>, signal: AbortSignal): Promise<Choice> {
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
  return askPlayer(conflict, signal);
}
