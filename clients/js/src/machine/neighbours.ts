/** The other lanes of a page. A game that changes slots tends to give each of them the same variable. */

import { alike } from "../json/differences.js";
import type { Doc } from "../json/value.js";
import type { Game } from "./game.js";

export interface Neighbour {
  /** Its server and realm. */
  readonly slot: string;
  readonly game: Game;
  /** Whether it takes the game's state for its own slot's. */
  readonly isAttached: boolean;
  capture(): void;
  /** The game now holds another slot's state. */
  evict(): void;
}

export class Neighbours {
  /** The latest lane of each slot, closed or not. */
  private readonly lanes = new Map<string, Neighbour>();

  join(lane: Neighbour): void {
    this.lanes.set(lane.slot, lane);
  }

  /** Whether `state`, which `own` has just read, is one that another lane reads or has read. */
  hasRead(own: Neighbour, state: Doc, now: number): boolean {
    return this.others(own).some(({ game }) => {
      if (game.lastState === own.game.lastState) return true;
      // A `get` that builds a new state each time cannot be known by what it gave.
      const [again, first] = [game.read(), game.lastState];
      const buildsAnew = typeof first === "string" || (game.read() && game.lastState !== first);
      return Boolean(again && buildsAnew && alike(again, state, now));
    });
  }

  /** Runs `load`, which calls `set`. A lane whose state that replaces stops first, and keeps what it had. */
  around<T>(own: Neighbour, now: number, load: () => T): T {
    const others = this.others(own).filter((lane) => lane.isAttached);
    const before = others.map((lane) => (lane.capture(), lane.game.read()));
    try {
      return load();
    } finally {
      const loaded = others.length ? own.game.read() : null;
      others.forEach((lane, index) => {
        const [was, is] = [before[index], lane.game.read()];
        if (!loaded || !is || !alike(is, loaded, now)) return;
        const isOneObject =
          typeof own.game.lastState === "object" && lane.game.lastState === own.game.lastState;
        if (isOneObject || !was || !alike(is, was, now)) lane.evict();
      });
    }
  }

  private others(own: Neighbour): Neighbour[] {
    return [...this.lanes.values()].filter((lane) => lane.slot !== own.slot);
  }
}
