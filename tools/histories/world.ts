/** What the parts of one history share. */

import { Dice } from "./dice.js";
import { type Address, Server } from "./server.js";
import { START, Timeline } from "./timeline.js";
import type { Event, Invariant } from "./vocabulary.js";

const FAULTS = [
  "crashes",
  "network",
  "storage",
  "hooks",
  "unsavable",
  "rewinds",
  "rollbacks",
  "files",
] as const;
export type Fault = (typeof FAULTS)[number];

export class World {
  readonly time = new Timeline();
  readonly server: Server;
  /** Each history leaves some kinds out, so that the others meet more often. */
  readonly faults: Set<Fault>;
  readonly counts: Partial<Record<Event, number>> = {};
  readonly trace: string[] = [];
  readonly breaches: { invariant: Invariant; detail: string }[] = [];
  /** Those of the step that is under way. */
  dice: Dice;

  constructor(
    readonly seed: number,
    address: Address,
  ) {
    this.server = new Server(address, this.time);
    this.dice = new Dice(seed);
    this.faults = new Set(FAULTS.filter(() => this.dice.chance(0.6)));
  }

  note(text: string): void {
    this.trace.push(`${((this.time.now - START) / 1000).toFixed(3).padStart(9)} ${text}`);
  }

  count(event: Event, who = "", detail = ""): void {
    this.counts[event] = (this.counts[event] ?? 0) + 1;
    this.note(`${who.padEnd(1)} ${event} ${detail}`.trimEnd());
  }

  demand(holds: unknown, invariant: Invariant, detail: string): void {
    if (holds || this.breaches.some((each) => each.invariant === invariant)) return;
    this.breaches.push({ invariant, detail });
    this.note(`! ${invariant}: ${detail}`);
  }
}
