/** Runs the steps, and decides when: on a timer, when asked, and after a failure. */

import { type GrantlaneError, failure } from "../errors.js";
import { isTransient } from "../net/http.js";
import type { Run } from "./run.js";
import { nextStep } from "./steps.js";

// How often the state is read, and so the most play that a killed page loses.
const CAPTURE_MS = 1000;
// Reading a very large state is slow, so it may take only one part in this many of the time.
const CAPTURE_SHARE = 20;
// How often an idle client looks for gifts, and for another device.
const POLL_MS = 30_000;
// A longer gap between ticks means that the device slept.
const SLEEP_MS = 30_000;
// A refused save will most likely be refused again, and may be large.
const REFUSED_SLOWDOWN = 6;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 30_000;
// A slow server holds up the game's start no longer than this.
const START_MS = 3000;

export class Engine {
  private working: Promise<void> | null = null;
  private timer = 0;
  private failures = 0;
  private retryAt = 0;
  /** The server's Retry-After, which even the game's own `save` must respect. */
  private notBefore = 0;
  private polledAt = performance.now();
  private awakeAt = Date.now();
  private eager = false;
  private started = () => {};

  constructor(readonly run: Run) {
    run.life.signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  /** Resolves once the game has its state: the server's, if that comes in time, or else the device's. */
  async start(): Promise<void> {
    await new Promise<void>((resolve) => {
      this.started = resolve;
      setTimeout(resolve, START_MS);
      void this.work().then(resolve);
    });
    if (this.run.ended) return;
    this.schedule(0);
    this.run.mirror.attach();
  }

  /** Works now, until the acks of whatever arrives are saved too, or the player must choose. */
  hurry(): Promise<void> {
    const { run } = this;
    run.due.save = this.eager = true;
    this.retryAt = 0;
    return new Promise((resolve) => {
      const done = () => {
        run.onConflict.delete(done);
        resolve();
      };
      if (run.conflict) return done();
      run.onConflict.add(done);
      void this.work().then(done);
    });
  }

  /** Resolves when no step is left, or one fails. */
  work(): Promise<void> {
    // It starts once the caller's own code has ended, so that the changes around a call count as one.
    return (this.working ??= Promise.resolve().then(() => this.loop()));
  }

  poll(): void {
    this.polledAt = performance.now();
    this.run.due.check = this.run.due.drain = true;
  }

  /** The wall clock is compared only with itself: the monotonic one may stand still during sleep. */
  noticeSleep(): void {
    if (Date.now() - this.awakeAt > SLEEP_MS) {
      this.run.due.away = true;
      this.poll();
    }
    this.awakeAt = Date.now();
  }

  private async loop(): Promise<void> {
    const { run } = this;
    run.mirror.capture();
    while (!run.ended && performance.now() >= Math.max(this.retryAt, this.notBefore)) {
      this.noticeSleep();
      const step = nextStep(run);
      if (!step) break;
      const { ack } = run.copy;
      try {
        await step();
        if (this.eager && run.copy.ack !== ack) run.due.save = true;
        // A step that sent nothing proves nothing, so trouble ends only with an answer.
        if (!run.trouble) this.failures = 0;
      } catch (cause) {
        if (!run.ended) this.fail(failure("internal", "the SDK failed", cause));
      }
      if (run.epoch) this.started();
      run.host.changed();
    }
    // A revert that could not be done now must not drop later play.
    run.reverting = this.eager = false;
    this.working = null;
    run.host.changed();
  }

  private fail(error: GrantlaneError): void {
    const { run } = this;
    run.prompt.clear();
    run.reverting = false;
    if (["stale_epoch", "client_outdated", "signed_out"].includes(error.code)) {
      run.halt = error;
      return;
    }
    if (error.code === "account_changed") run.epoch = run.openId = null;
    if (error.code === "account_changed" && !this.failures++) return;
    if (!isTransient(error) && error.code !== run.trouble?.code) run.game.report(error);
    run.trouble = error;
    // The jitter keeps a server that returns from meeting all of its players at once.
    const wait = Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.failures++) * (0.5 + Math.random() / 2);
    this.retryAt = performance.now() + wait;
    this.notBefore = performance.now() + Number(error.problem.retry_after ?? 0) * 1000;
  }

  private schedule(cost: number): void {
    const period = Math.min(CAPTURE_MS, this.run.game.settings.autosaveSeconds * 1000);
    this.timer = setTimeout(
      () => this.tick(),
      Math.max(period, Math.min(cost * CAPTURE_SHARE, SLEEP_MS / 2)),
    );
  }

  private tick(): void {
    const { run } = this;
    const now = performance.now();
    this.noticeSleep();
    run.mirror.capture();
    this.schedule(performance.now() - now);
    if (run.journal.error) void run.flush();

    const pause = run.game.settings.autosaveSeconds * 1000 * (run.refusal ? REFUSED_SLOWDOWN : 1);
    const news = run.refusal ? run.copy.state !== run.attempted : run.unsaved;
    if (news && now - run.attemptedAt >= pause && !run.copy.flights.length) run.due.save = true;
    if (now - this.polledAt >= POLL_MS) this.poll();
    if (nextStep(run)) void this.work();
    run.host.changed();
  }
}
