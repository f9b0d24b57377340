import type { GrantlaneError } from "../errors.js";

interface Waiter {
  resolve: (answer: unknown) => void;
  reject: (error: GrantlaneError) => void;
  promise: Promise<unknown>;
}

/** The calls that wait for entries of the outbox. An entry from before a restart has none. */
export class Waiters {
  private readonly byEntry = new Map<string, Waiter>();

  wait<A, T>(id: string, pick: (answer: A) => T): Promise<T> {
    const waiter = {} as Waiter;
    const promise = new Promise<T>((resolve, reject) => {
      waiter.resolve = (answer) => resolve(pick(answer as A));
      waiter.reject = reject;
    });
    this.byEntry.set(id, Object.assign(waiter, { promise }));
    return promise;
  }

  take(id: string): Waiter | undefined {
    const waiter = this.byEntry.get(id);
    this.byEntry.delete(id);
    return waiter;
  }

  /** The status already tells of this, so a call that nobody awaits raises no unhandled rejection. */
  abandon(error: GrantlaneError): void {
    for (const waiter of this.byEntry.values()) {
      waiter.promise.catch(() => {});
      waiter.reject(error);
    }
    this.byEntry.clear();
  }
}
