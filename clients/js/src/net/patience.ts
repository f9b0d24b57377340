/** For keyed calls that make sense only now, and so do not wait in the outbox. */

import { GrantlaneError } from "../errors.js";
import { isTransient } from "./http.js";

export function pause(seconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, seconds * 1000));
}

/** Sends it again while the server is away, `tries` times in all or until `life` ends. */
export async function patiently<T>(send: () => Promise<T>, tries: number, life: AbortSignal): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    if (life.aborted) throw new GrantlaneError("closed", "the lane is closed");
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof GrantlaneError && isTransient(error)) || attempt >= tries) throw error;
      await pause(Number(error.problem.retry_after ?? Math.min(attempt / 2, 2)));
    }
  }
}
