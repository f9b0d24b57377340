/** A closing page's last save. Nothing here may wait, since no later task is sure to run. */

import { byteLength } from "../json/value.js";
import type { Flight } from "./copy.js";
import { grounded, landed, launched } from "./rules/flights.js";
import type { Run } from "./run.js";
import { sealedEntry } from "./steps/dismantle.js";

// Browsers refuse keepalive requests past this, counting all that are in flight.
const KEEPALIVE_CAP = 65_536;

export function lastSave(run: Run): void {
  run.mirror.capture();
  const flights = lastFlights(run);
  run.persister.leave();
  for (const { method, body } of flights) {
    const call = { method, path: "/api/save", body, closing: true };
    // Nobody is left to hear of a failure. The next start finds out, and sends the copy again.
    run.session.exchange(call, run.session.token?.token).catch(() => {});
  }
}

function lastFlights(run: Run): Flight[] {
  const { epoch, sent } = run;
  if (!epoch || run.halt || !run.inStep || !run.mirror.attached || run.due.away || sealedEntry(run))
    return [];
  if (run.session.token?.account_id !== run.copy.account) return [];
  // A flight that never left is made again, with what has changed since.
  if (run.copy.flights[0]?.id !== sent?.id) run.update(grounded(run.copy));

  // A second save follows on from the one in flight. If it arrives first, its `base_ver` gets it refused.
  const { copy } = run;
  const base = copy.flights.length ? landed(copy).base : copy.base;
  const next = launched(copy, base, run.terms(epoch)) ?? copy;
  const leaving = next.flights.filter((flight) => !(flight.id === sent?.id && sent.awaited));
  if (leaving.reduce((bytes, flight) => bytes + byteLength(flight.body), 0) > KEEPALIVE_CAP) return [];
  run.update(next);
  return leaving;
}
