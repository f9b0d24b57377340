import type { GrantlaneError } from "../errors.js";
import { isTransient } from "../net/http.js";
import type { Status } from "../types.js";
import type { Run } from "./run.js";

const NEAR_LIMIT = 0.8;

export function statusFor(error: GrantlaneError, nearLimit = false): Status {
  const elsewhere = error.code === "other_tab" || error.code === "stale_epoch";
  const state = elsewhere ? "elsewhere" : isTransient(error) ? "offline" : "refused";
  return { state, code: error.code, detail: error.message, nearLimit };
}

/** The gravest thing that is true. */
export function statusOf(run: Run): Status {
  const { shape, flights, outbox } = run.copy;
  const nearLimit = shape !== null && run.bytes > shape.save_bytes * NEAR_LIMIT;
  if (run.conflict) {
    return { state: "conflict", code: run.conflict.code, detail: "two saves disagree", nearLimit };
  }
  const error = run.halt ?? run.mirror.error ?? run.refusal ?? run.journal.error ?? run.trouble ?? run.stuck;
  if (error) return statusFor(error, nearLimit);
  const busy = !run.epoch || run.unsaved || flights.length > 0 || outbox.length > 0;
  return { state: busy ? "saving" : "saved", nearLimit };
}
