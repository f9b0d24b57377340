/** Making a save, and what becomes of the copy once it has landed or cannot. These functions are pure. */

import type { Base, Copy, Flight } from "../copy.js";
import { crc32 } from "../../json/crc32.js";
import { type Edits, edited, editsBetween } from "../../json/edits.js";
import type { Operation } from "../../json/patch.js";
import { type Doc, byteLength } from "../../json/value.js";
import { baseOf, patchedText, storedText, textOf } from "./base.js";
import { newWriteId } from "./lineage.js";
import { unsavedReceipts } from "./receipts.js";

// The server's limits on one save.
const MOST_CLAIMS = 10_000;
const MOST_EDITS = 100_000;

/** What a save is sent under. */
export interface Terms {
  epoch: string;
  schema: number;
  takesEdits: boolean;
  /** Twelve random hex digits. */
  nonce: string;
  /** The stored `ver`, if the server has lost the one that the copy follows. */
  rewoundTo: number | null;
}

/** The copy with one more flight, or null if `base` already has everything. */
export function launched(copy: Copy, base: Base, terms: Terms): Copy | null {
  const { epoch, schema, takesEdits, nonce, rewoundTo } = terms;
  const { state, force, played } = copy;
  if (base.state && textOf(base.state) === textOf(state) && !copy.claims.length && !force) return null;
  const claims = copy.claims.slice(0, MOST_CLAIMS);
  const id = newWriteId(copy, nonce);
  const applied = unsavedReceipts(copy, base);
  const envelope = {
    epoch,
    // A version that only shares its number with the stored one must meet a conflict too.
    base_ver: base.ver === rewoundTo ? 0 : base.ver,
    write_id: id,
    schema,
    ...(force && { force }),
    ...(claims.length > 0 && { consume: claims }),
    ...(applied.length > 0 && { applied }),
  };
  const { method, fields } = content(takesEdits ? storedText(base) : null, textOf(state));
  const body = `${JSON.stringify(envelope).slice(0, -1)},${fields}}`;
  const flight: Flight = { id, method, body, claims, force, played };
  return {
    ...copy,
    flights: [...copy.flights, flight],
    claims: copy.claims.slice(MOST_CLAIMS),
    force: false,
    played: false,
  };
}

/** Edits if there is a text to edit and they are smaller, and else the whole save. */
function content(old: string | null, text: string): { method: Flight["method"]; fields: string } {
  const whole = `"data":${text}`;
  const edits = old === null ? null : editsBetween(old, text);
  if (edits && edits.length <= 3 * MOST_EDITS) {
    const fields = `"edits":${JSON.stringify(edits)},"crc32":${crc32(text)}`;
    if (byteLength(fields) < byteLength(whole)) return { method: "PATCH", fields };
  }
  return { method: "POST", fields: whole };
}

/** The copy once its first flight has landed as `ver`. */
export function landed(copy: Copy, ver = copy.base.ver + 1): Copy {
  const [flight, ...flights] = copy.flights;
  return { ...copy, flights, base: baseOf(ver, textAfter(copy.base, flight), copy.state) };
}

function textAfter(base: Base, flight: Flight): string | null {
  const { data, edits, patch } = JSON.parse(flight.body) as { data?: Doc; edits?: Edits; patch: Operation[] };
  if (data) return JSON.stringify(data);
  // A flight that an earlier release stored has a patch.
  if (!edits) return patchedText(base, patch);
  const old = storedText(base);
  return old && edited(old, edits);
}

/** The copy once its flights are known never to land. What they carried goes with the next save. */
export function grounded(copy: Copy): Copy {
  return {
    ...copy,
    flights: [],
    claims: [...copy.flights.flatMap((flight) => flight.claims), ...copy.claims],
    force: copy.force || copy.flights.some((flight) => flight.force),
    played: copy.played || copy.flights.some((flight) => flight.played ?? true),
  };
}
