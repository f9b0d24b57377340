/** Gives a realm to one tab. The others can ask for it, and the owner first writes down its unsent work. */

import type { Tabs } from "../machine/ports.js";

// A page that reloads may start before its last self has let go.
const RELOAD_MS = 400;
// An owner that takes longer than this is frozen. It wrote its work down when it was hidden.
const HANDOVER_MS = 3000;
// With no Web Locks there is no telling whether an owner exists, so every start waits this long for one.
const BLIND_HANDOVER_MS = 250;

// What a closing tab leaves in localStorage, and its last save, can arrive after its lock is free.
const LAST_WORD_MS = 500;

const GIVE_UP = "give up";
const GONE = "gone";

const pause = (milliseconds: number) => new Promise<void>((resolve) => setTimeout(resolve, milliseconds));

export class BrowserTabs implements Tabs {
  /** False where the page has none, or may not use them. The newest tab then owns the realm. */
  private hasLocks = true;
  private channel: BroadcastChannel | null = null;
  private ousted: (() => void) | null = null;
  private unlock: (() => void) | null = null;
  private waiting: AbortController | null = null;
  private isYielding = false;

  constructor(private readonly name: string) {}

  async acquire(insist: boolean, ousted: () => void): Promise<boolean> {
    if (this.ousted) return true;
    this.waiting?.abort();
    const owned =
      this.unlock !== null || (await this.lock({ ifAvailable: true })) || (await this.ask(insist));
    if (!owned) return false;
    this.isYielding = false;
    this.ousted = ousted;
    this.listen((message) => {
      if (message !== GIVE_UP) return;
      this.isYielding = true;
      ousted();
    });
    return true;
  }

  /** Only while the tab is in view. One that was forgotten must not take the realm from a tab that reloads. */
  wait(freed: () => void): void {
    this.waiting?.abort();
    const { signal } = (this.waiting = new AbortController());
    let queued = new AbortController();
    let isGone = false;
    // With no lock to show it, a tab that has asked in the meantime is the owner. A reload does that.
    const isFree = () => !signal.aborted && (this.hasLocks || isGone);
    const soon = () => void pause(LAST_WORD_MS).then(() => isFree() && freed());
    const queue = () => {
      queued.abort();
      if (signal.aborted || document.hidden) return;
      queued = new AbortController();
      if (this.hasLocks) void this.lock({ signal: queued.signal }).then((held) => held && soon());
      else if (isGone) soon();
    };
    signal.addEventListener("abort", queue);
    document.addEventListener("visibilitychange", queue, { signal });
    // A tab that asks goes ahead of those that wait.
    this.listen((message) => ((isGone = message === GONE), queue()));
    queue();
  }

  release(): void {
    if (this.ousted && !this.isYielding) this.channel?.postMessage(GONE);
    this.waiting?.abort();
    this.channel?.close();
    this.unlock?.();
    this.channel = this.unlock = this.ousted = null;
  }

  /** Whether the owner has let go. */
  private async ask(insist: boolean): Promise<boolean> {
    const patience = new AbortController();
    const locked = this.hasLocks ? this.lock({ signal: patience.signal }) : null;
    if (insist || !locked) this.listen(() => {})?.postMessage(GIVE_UP);
    if (!locked) return pause(BLIND_HANDOVER_MS).then(() => true);
    await Promise.race([locked, pause(insist ? HANDOVER_MS : RELOAD_MS)]);
    patience.abort();
    return (await locked) || this.lock(insist ? { steal: true } : { ifAvailable: true });
  }

  private listen(hear: (message: unknown) => void): BroadcastChannel | null {
    try {
      this.channel ??= new BroadcastChannel(this.name);
      this.channel.onmessage = (event) => hear(event.data);
    } catch {
      // Without a channel, an owner learns of another tab when its lock is stolen, or at its next write.
    }
    return this.channel;
  }

  private lock(options: LockOptions): Promise<boolean> {
    return new Promise((resolve) => {
      let held = false;
      const hold = (lock: Lock | null) => {
        held = lock !== null && !options.signal?.aborted;
        resolve(held);
        return held && new Promise<void>((unlock) => (this.unlock = unlock));
      };
      const request = async () => navigator.locks.request(this.name, options, hold);
      // It rejects when its wait is given up, when the lock is stolen, and where the page may not have locks.
      request().catch(() => {
        if (held) return this.ousted ? this.ousted() : this.release();
        if (!options.signal?.aborted) this.hasLocks = false;
        resolve(false);
      });
    });
  }
}
