import { type GrantlaneError, hasCode } from "../../errors.js";
import type { Saved } from "../net/answers.js";
import { isFinal } from "../net/http.js";
import { baseOf, storedText } from "../rules/base.js";
import { grounded, landed, launched } from "../rules/flights.js";
import { isBattle } from "../rules/gates.js";
import { distrusting } from "../rules/receipts.js";
import type { Run } from "../run.js";
import { resolveConflict } from "./conflict.js";
import { nextEntry } from "./outbox.js";
import { checkStanding, rewound, showsRewind } from "./standing.js";

// How a server from before `edits` refuses them.
const WANTS_A_PATCH = "missing required field `patch`";

/** Turns the state as it was last read into a flight, unless the server has it. */
export function startSave(run: Run, epoch: string): void {
  run.due.save = false;
  if (run.mirror.dirty) run.mirror.capture();
  const { copy } = run;
  const head = nextEntry(run);
  // Any other write may need what the entries before it bring, so it gets a save of its own.
  run.covering = copy.outbox.filter((entry) => isBattle(entry) || entry === head).map((entry) => entry.id);
  run.attempted = copy.state;
  const next = launched(copy, copy.base, run.terms(epoch));
  if (next) return run.update(next);
  if (run.unsaved)
    run.update({ base: baseOf(copy.base.ver, storedText(copy.base), copy.state), played: false });
  stored(run);
}

export async function sendFlight(run: Run): Promise<void> {
  const { id, method, body } = run.copy.flights[0];
  // After a crash, the device must know of every save that may have landed.
  await run.flush();
  const sent = { id, awaited: true };
  run.sent = sent;
  let answer: Saved;
  try {
    answer = await run.send<Saved>({ method, path: "/api/save", body });
  } catch (error) {
    if (!isFinal(error)) throw error;
    if (hasCode(error, "bad_request") && error.message.includes(WANTS_A_PATCH)) return await giveUpEdits(run);
    return await refused(run, method, error);
  } finally {
    sent.awaited = false;
    run.attemptedAt = run.ports.clock.elapsed();
  }
  run.update({ ...landed(run.copy, answer.ver), savedAt: answer.saved_at });
  run.doubtedAck = false;
  run.bytes = answer.bytes;
  run.due.drain ||= answer.pending > 0 || !run.inStep;
  run.inStep = true;
  stored(run);
}

/** Such a server refuses before it looks for a replay, and a newer one beside it may have taken an earlier try. */
async function giveUpEdits(run: Run): Promise<void> {
  run.host.takesEdits = false;
  const hasLanded = (await checkStanding(run)) > run.copy.base.ver;
  run.update(hasLanded ? landed(run.copy) : grounded(run.copy));
  run.due.drain ||= hasLanded;
  run.due.save = true;
}

function stored(run: Run): void {
  run.refusal = null;
  for (const id of run.covering) run.covered.add(id);
}

async function refused(run: Run, method: string, error: GrantlaneError): Promise<void> {
  run.update(grounded(run.copy));
  if (showsRewind(run, error)) throw error;
  if (error.code === "bad_ack" && !run.doubtedAck) {
    run.doubtedAck = true;
    throw rewound();
  }
  if (error.code === "bad_ack" && typeof error.problem.last_seq === "number") {
    // No receipt accounts for the ack, which came with a file from a database that the server has lost.
    const lowered = distrusting(run.copy, error.problem.last_seq);
    if (JSON.stringify(lowered.ack) !== JSON.stringify(run.copy.ack)) {
      run.due.save = run.due.drain = true;
      return run.update(lowered);
    }
  }
  const conflict = ["version_conflict", "regression"].includes(error.code);
  if (method === "PATCH" && (conflict || hasCode(error, "bad_patch"))) {
    // Only a whole save gets both summaries, and a place in history.
    run.update({ base: { ver: run.copy.base.ver, state: null } });
    run.due.save = true;
  } else if (conflict) {
    await resolveConflict(run, error);
  } else {
    if (run.refusal?.code !== error.code) run.game.report(error);
    run.refusal = error;
    run.prompt.clear();
  }
}
