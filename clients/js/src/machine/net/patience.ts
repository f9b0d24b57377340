/** For keyed calls that make sense only now, and so do not wait in the outbox. */

import { GrantlaneError } from "../../errors.js";
import type { Clock } from "../ports.js";
import { isTransient } from "./http.js";

export function pause(clock: Clock, seconds: number): Promise<void> {
  return new Promise((resolve) => clock.after(seconds * 1000, resolve));
}

/** Sends it again while the server is away, `tries` times in all or until `life` ends. */
export async function patiently<T>(
  clock: Clock,
  send: () => Promise<T>,
  tries: number,
  life: AbortSignal,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    if (life.aborted) throw new GrantlaneError("closed", "the lane is closed");
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof GrantlaneError && isTransient(error)) || attempt >= tries) throw error;
      await pause(clock, Number(error.problem.retry_after ?? Math.min(attempt / 2, 2)));
    }
  }
}
