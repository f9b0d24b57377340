/** Virtual time. One thing happens at a time, and all that it sets off ends before the next begins. */

import { setImmediate as settled } from "node:timers/promises";

export const START = Date.UTC(2030, 0, 7, 12);

interface Event {
  at: number;
  work: () => unknown;
}

export class Timeline {
  now = START;
  /** How many events have run. */
  turn = 0;
  private events: Event[] = [];

  /** If `work` gives a promise, time stands still until that settles. Gives the function that cancels it. */
  after(milliseconds: number, work: () => unknown): () => void {
    const event = { at: this.now + Math.ceil(milliseconds), work };
    this.events.splice(this.events.findLastIndex(({ at }) => at <= event.at) + 1, 0, event);
    return () => void (this.events = this.events.filter((each) => each !== event));
  }

  /** Stops early once `isDone`. */
  async pass(milliseconds: number, isDone = () => false): Promise<void> {
    const end = this.now + milliseconds;
    await settled();
    while (!isDone() && this.events[0]?.at <= end) {
      const [{ at, work }] = this.events.splice(0, 1);
      this.now = Math.max(this.now, at);
      this.turn++;
      await work();
      await settled();
    }
    if (!isDone()) this.now = Math.max(this.now, end);
  }

  /** Time in which nothing runs, as when every device sleeps. */
  skip(milliseconds: number): void {
    this.now += milliseconds;
  }
}
