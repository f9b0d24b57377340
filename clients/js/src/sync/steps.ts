/** What to do next. Steps run one at a time, so the order here is the order on the wire. */

import { GrantlaneError } from "../errors.js";
import { get } from "../net/session.js";
import { isDismantle, seal, sealedEntry, sendDismantle } from "./dismantle.js";
import { claimTimeAway, drain } from "./grants.js";
import { open } from "./opening.js";
import { nextEntry, sendEntry } from "./outbox.js";
import type { Run } from "./run.js";
import { sendFlight, startSave } from "./saving.js";

type Step = () => void | Promise<void>;

export function nextStep(run: Run): Step | null {
  const { epoch, due, inStep } = run;
  if (run.halt && !run.reverting) return null;
  if (!epoch || run.reverting) return () => open(run);
  if (!run.mirror.attached) return () => attach(run);
  if (due.away) return () => claimTimeAway(run);
  if (run.copy.flights.length) return () => sendFlight(run);
  const sealed = sealedEntry(run);
  if (sealed) return () => sendDismantle(run, sealed);
  if (due.check) return () => checkStanding(run, epoch);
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

async function checkStanding(run: Run, epoch: string): Promise<void> {
  const { stale, why } = await run.send<{ stale: boolean; why: string }>(get("/api/save/status", { epoch }));
  run.due.check = false;
  if (!stale) return;
  const detail =
    why === "open" ? "the realm was opened somewhere else" : `the server changed the save (${why})`;
  throw new GrantlaneError("stale_epoch", detail, { problem: { why } });
}
