/** A device's storage for one account. It outlives its pages, and may fail, hang or lag. */

import { type Copy, copyFrom } from "../../clients/js/src/machine/copy.js";
import type { Identity, Place } from "../../clients/js/src/machine/ports.js";
import { marksHeldBy } from "./marks.js";
import type { Record } from "./record.js";
import type { World } from "./world.js";

export const AILMENTS = ["fails", "hangs", "lags"] as const;

export class Disk {
  identity: Identity;
  ailment: (typeof AILMENTS)[number] | null = null;
  /** The page that is open could not claim the copy, and leaves it alone. */
  isBlocked = false;
  private text = "null";
  private cancelWrite = () => {};
  private writing: Copy | null = null;

  constructor(
    private readonly name: string,
    private readonly world: World,
    private readonly record: Record,
  ) {
    // Every device is logged in to the one account.
    this.identity = { deviceId: world.server.deviceId, home: null, known: {}, realms: [] };
  }

  read(): Copy | undefined {
    return copyFrom(JSON.parse(this.text));
  }

  claim(): Place {
    this.isBlocked = this.ailment === "fails";
    if (this.isBlocked) this.world.count("storage blocked", this.name);
    return {
      found: this.isBlocked ? undefined : this.read(),
      write: (copy) => this.write(copy),
      leave: (copy) => void (this.takesNotes && (this.interrupt(false), this.keep(copy))),
    };
  }

  /** Whether a closing page can leave its copy. */
  get takesNotes(): boolean {
    return !this.isBlocked && this.ailment !== "fails";
  }

  /** The page is gone, and a write that was under way `lands` or does not. */
  interrupt(lands: boolean): void {
    this.cancelWrite();
    if (lands && this.writing) this.keep(this.writing);
    this.writing = null;
  }

  private write(copy: Copy): Promise<void> {
    const { world, ailment, name } = this;
    if (!this.takesNotes) {
      world.count("write failed", name);
      return Promise.reject(new Error("the disk is full"));
    }
    if (ailment) world.count(ailment === "hangs" ? "write hung" : "write lagged", name);
    const wait = ailment === "hangs" ? 45_000 : ailment === "lags" ? world.dice.between(100, 2500) : 2;
    this.writing = copy;
    return new Promise((resolve) => {
      this.cancelWrite = world.time.after(wait, () => (this.interrupt(true), resolve()));
    });
  }

  private keep(copy: Copy): void {
    this.text = JSON.stringify(copy);
    this.record.amend(marksHeldBy(copy), { wasWritten: true });
  }
}
