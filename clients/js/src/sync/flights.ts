/** Making a save, and what becomes of the copy once it has landed or cannot. These functions are pure. */

import type { Copy, Flight } from "../device/copy.js";
import { type Operation, diff, patched } from "../json/patch.js";
import { type Doc, equal } from "../json/value.js";
import { newWriteId } from "./lineage.js";

// The server's limits on one save.
const MOST_CLAIMS = 10_000;
const MOST_OPERATIONS = 100_000;

/** The copy with one more flight, or null if `base` already has everything. */
export function launched(copy: Copy, base: Copy["base"], epoch: string, schema: number): Copy | null {
  const { state, force } = copy;
  const patch = base.state && diff(base.state, state);
  if (patch?.length === 0 && !copy.claims.length && !force) return null;
  const claims = copy.claims.slice(0, MOST_CLAIMS);
  const id = newWriteId(copy);
  const envelope = {
    epoch,
    base_ver: base.ver,
    write_id: id,
    schema,
    ...(force && { force }),
    ...(claims.length > 0 && { consume: claims }),
  };
  const whole = JSON.stringify({ ...envelope, data: state });
  const partial = patch && patch.length <= MOST_OPERATIONS && JSON.stringify({ ...envelope, patch });
  const flight: Flight =
    partial && partial.length < whole.length
      ? { id, method: "PATCH", body: partial, claims, force }
      : { id, method: "POST", body: whole, claims, force };
  return {
    ...copy,
    flights: [...copy.flights, flight],
    claims: copy.claims.slice(MOST_CLAIMS),
    force: false,
  };
}

/** The copy once its first flight has landed as `ver`. */
export function landed(copy: Copy, ver = copy.base.ver + 1): Copy {
  const [flight, ...flights] = copy.flights;
  const sent = JSON.parse(flight.body) as { data?: Doc; patch: Operation[] };
  const state = sent.data ?? patched(copy.base.state ?? {}, sent.patch);
  return { ...copy, flights, base: { ver, state: equal(state, copy.state) ? copy.state : state } };
}

/** The copy once its flights are known never to land. What they carried goes with the next save. */
export function grounded(copy: Copy): Copy {
  return {
    ...copy,
    flights: [],
    claims: [...copy.flights.flatMap((flight) => flight.claims), ...copy.claims],
    force: copy.force || copy.flights.some((flight) => flight.force),
  };
}
