import type { GrantlaneError } from "../errors.js";
import { isTransient } from "./net/http.js";
import { isLocked } from "./rules/gates.js";
import type { Run } from "./run.js";
import type { Status } from "./types.js";

const NEAR_LIMIT = 0.8;

export function statusFor(error: GrantlaneError): Status {
  const { code, message: detail, problem } = error;
  const elsewhere = code === "other_tab" || code === "stale_epoch";
  return {
    state: elsewhere ? "elsewhere" : isTransient(error) ? "offline" : "refused",
    code,
    detail,
    nearLimit: false,
    ...(code === "unsavable" && { path: String(problem.path) }),
    ...(code === "banned" && {
      ban: { reason: String(problem.reason ?? ""), until: (problem.until as string | undefined) ?? null },
    }),
  };
}

export function statusOf(run: Run): Status {
  const { shape } = run.copy;
  const { error } = run.persister;
  const nearLimit = shape !== null && run.bytes > shape.save_bytes * NEAR_LIMIT;
  if (!error) return { ...gravest(run), nearLimit };
  return { code: error.code, detail: error.message, ...gravest(run), nearLimit, deviceCopy: false };
}

/** The gravest thing that is true of the save and the server. */
function gravest(run: Run): Omit<Status, "nearLimit"> {
  const { copy, mirror } = run;
  if (run.conflict) return { state: "conflict", code: run.conflict.code, detail: "two saves disagree" };
  const error = run.halt ?? mirror.error ?? run.refusal ?? run.trouble ?? run.stuck;
  if (error) return statusFor(error);
  const isWaiting =
    copy.flights.length + copy.asides.length > 0 || copy.outbox.some((each) => !isLocked(each, copy));
  const isUnread = mirror.dirty || (!mirror.attached && !mirror.sealed);
  return { state: !run.epoch || !run.inStep || run.unsaved || isWaiting || isUnread ? "saving" : "saved" };
}
