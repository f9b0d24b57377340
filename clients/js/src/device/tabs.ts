/** Gives a realm to one tab. The others can ask for it, and the owner first writes down its unsent work. */

// A page that reloads may start before its last self has let go.
const RELOAD_MS = 400;
// An owner that takes longer than this is frozen. It wrote its work down when it was hidden.
const HANDOVER_MS = 3000;
// With no Web Locks there is no telling whether an owner exists, so every start waits this long for one.
const BLIND_HANDOVER_MS = 250;

export class Tabs {
  private channel: BroadcastChannel | null = null;
  private unlock: (() => void) | null = null;

  /** `giveUp` must stop all writing, and then call `release`. */
  constructor(
    private readonly name: string,
    private readonly giveUp: () => void,
  ) {}

  /** Whether this tab now owns the realm. Without Web Locks the newest tab always does. */
  async acquire(insist: boolean): Promise<boolean> {
    if (this.channel) return true;
    const channel = new BroadcastChannel(this.name);
    if (insist || !navigator.locks) channel.postMessage("give up");
    if (!navigator.locks) {
      await new Promise((resolve) => setTimeout(resolve, BLIND_HANDOVER_MS));
    } else {
      const signal = AbortSignal.timeout(insist ? HANDOVER_MS : RELOAD_MS);
      const owned =
        (await this.lock({ signal })) || (await this.lock(insist ? { steal: true } : { ifAvailable: true }));
      if (!owned) {
        channel.close();
        return false;
      }
    }
    channel.onmessage = this.giveUp;
    this.channel = channel;
    return true;
  }

  release(): void {
    this.channel?.close();
    this.unlock?.();
    this.channel = this.unlock = null;
  }

  private lock(options: LockOptions): Promise<boolean> {
    return new Promise((resolve) => {
      let held = false;
      const hold = (lock: Lock | null) => {
        held = lock !== null;
        resolve(held);
        return held && new Promise<void>((unlock) => (this.unlock = unlock));
      };
      // The request rejects when its wait runs out, and also when the lock is stolen.
      navigator.locks.request(this.name, options, hold).catch(() => (held ? this.giveUp() : resolve(false)));
    });
  }
}
