/** What to do next. Steps run one at a time, so the order here is the order on the wire. */

import { isDismantle, seal, sealedEntry, sendDismantle } from "./dismantle.js";
import { claimTimeAway, drain } from "./grants.js";
import { open } from "./opening.js";
import { nextEntry, sendEntry } from "./outbox.js";
import type { Run } from "./run.js";
import { sendFlight, startSave } from "./saving.js";
import { checkStanding } from "./standing.js";

type Step = () => void | Promise<unknown>;

export function nextStep(run: Run): Step | null {
  const { epoch, due, inStep } = run;
  if (run.halt && !run.reverting) return null;
  if (!epoch || run.reverting) return () => open(run);
  if (!run.mirror.attached) return () => attach(run);
  if (due.away) return () => claimTimeAway(run);
  if (run.copy.flights.length) return () => sendFlight(run);
  const sealed = sealedEntry(run);
  if (sealed) return () => sendDismantle(run, sealed);
  if (due.check) return () => checkStanding(run);
  if (due.drain && inStep) return () => drain(run);

  const entry = inStep ? nextEntry(run) : undefined;
  // Gates read the stored save. If that cannot be had, a refused purchase at least costs nothing.
  const needsSave = entry && !run.covered.has(entry.id) && !run.refusal;
  if (due.save || needsSave) return () => startSave(run, epoch);
  if (!entry) return null;
  return isDismantle(entry) ? () => seal(run, entry, epoch) : () => sendEntry(run, entry);
}

function attach(run: Run): void {
  run.mirror.attach();
  run.trouble = null;
}
