/** A game whose state tells its own past, and whose code fails when it is told to. */

import type { GameOptions } from "../../clients/js/src/machine/types.js";
import type { Dice } from "./dice.js";
import type { Event } from "./vocabulary.js";

export interface Save {
  /** One for each time that it was played, and unique. So a state descends from any whose marks it has. */
  marks: string[];
  /** The gid of each grant whose `extra` it has had. */
  applied: string[];
  /** The lengths of those two, which a load or a hook that stops halfway leaves wrong. */
  plays: number;
  rewards: number;
  floor: number;
  bag: { uid: string }[];
  power: number;
  savedAt?: number;
}

/** Ways in which real games differ. */
export interface Style {
  /** `get` stamps the time. */
  stamps: boolean;
  /** It calls `lane.changed()`. */
  announces: boolean;
  poll: boolean;
  /** `applyExtra` changes the game itself, and not the draft. */
  ignoresDraft: boolean;
  /** `set` gives a promise. */
  loadsSlowly: boolean;
}

export interface Surroundings {
  now(): number;
  after(milliseconds: number, work: () => void): unknown;
  count(event: Event, detail?: string): void;
}

const LOAD_MS = 40;

export function styleOf(dice: Dice): Style {
  const announces = dice.chance(0.6);
  return {
    stamps: dice.chance(0.4),
    announces,
    poll: !announces || dice.chance(0.5),
    ignoresDraft: dice.chance(0.25),
    loadsSlowly: dice.chance(0.2),
  };
}

export class Game {
  state: Save;
  /** How many of the next calls throw halfway. */
  readonly throws = { set: 0, hook: 0 };
  isLoading = false;
  hasFailedToLoad = false;

  constructor(
    private readonly style: Style,
    private readonly around: Surroundings,
  ) {
    this.state = this.fresh();
  }

  options(): GameOptions<Save> {
    return {
      poll: this.style.poll,
      fresh: () => this.fresh(),
      get: () => this.stamped(this.state),
      set: (next, why) => (this.style.loadsSlowly ? this.loadSlowly(next, why) : this.load(next, why)),
      applyExtra: (draft, _, { gid }) => this.reward(this.style.ignoresDraft ? this.state : draft, gid),
    };
  }

  play(mark: string, climbs: boolean): void {
    this.state.marks.push(mark);
    this.state.plays++;
    if (climbs) this.state.floor++;
  }

  private fresh(): Save {
    return this.stamped({ marks: [], applied: [], plays: 0, rewards: 0, floor: 0, bag: [], power: 1 });
  }

  private stamped(state: Save): Save {
    return this.style.stamps ? { ...state, savedAt: this.around.now() } : state;
  }

  private load(next: Save, why: string): void {
    this.hasFailedToLoad = this.throws.set > 0;
    if (!this.hasFailedToLoad) return void (this.state = next);
    this.throws.set--;
    Object.assign(this.state, { marks: next.marks, applied: next.applied });
    this.around.count("set threw", why);
    throw new Error("the game stopped halfway through a load");
  }

  private async loadSlowly(next: Save, why: string): Promise<void> {
    this.isLoading = true;
    await new Promise<void>((resolve) => this.around.after(LOAD_MS, resolve));
    this.isLoading = false;
    this.load(next, why);
  }

  private reward(state: Save, gid: string): void {
    state.applied.push(gid);
    if (this.throws.hook > 0) {
      this.throws.hook--;
      this.around.count("hook threw");
      throw new Error("the game stopped halfway through a reward");
    }
    state.rewards++;
  }
}
