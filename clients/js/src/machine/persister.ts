/** Holds the copy, and writes it to the device after each change. Storage that fails or hangs holds nothing up. */

import { GrantlaneError, failure } from "../errors.js";
import type { Copy } from "./copy.js";
import type { Clock, Place } from "./ports.js";

// A save waits no longer than this for the device. It is counted in steps, which a busy page makes longer.
const STEP_MS = 100;
const STEPS = 20;

export class Persister {
  /** Why the last write failed. The code `other_tab` means that another tab has claimed the copy. */
  error: GrantlaneError | null = null;
  private stored: Copy | undefined;
  private queue = Promise.resolve();
  private isHanging = false;

  constructor(
    public copy: Copy,
    private readonly place: Place,
    private readonly clock: Clock,
  ) {
    this.stored = place.found;
  }

  /** Resolves once the copy as it is now is stored, or `error` says why not. */
  flush(): Promise<void> {
    return (this.queue = this.queue.then(() => this.write()));
  }

  /** For a page that may get no more time. */
  leave(): void {
    if (this.error?.code !== "other_tab") this.place.leave(this.copy);
  }

  private async write(): Promise<void> {
    const { copy } = this;
    if (copy === this.stored || this.isHanging) return;
    await new Promise<void>((resolve) => {
      let cancel = () => {};
      const wait = (steps: number) => {
        if (steps) return void (cancel = this.clock.after(STEP_MS, () => wait(steps - 1)));
        this.isHanging = true;
        this.error = new GrantlaneError("storage_failed", "this device's storage does not answer");
        resolve();
      };
      wait(STEPS);
      const end = (error: GrantlaneError | null) => {
        cancel();
        if (!error) this.stored = copy;
        // After a hang, later changes are still to be written, and the error is what has that tried again.
        if (error || !this.isHanging || copy === this.copy) this.error = error;
        this.isHanging = false;
        resolve();
      };
      this.place.write(copy).then(
        () => end(null),
        (cause) => end(failure("storage_failed", "this device's storage failed", cause)),
      );
    });
  }
}
