/** Keeps the game's state and the copy equal. Every method is synchronous, so play never comes in between. */

import type { Copy } from "../device/copy.js";
import type { Journal } from "../device/journal.js";
import type { GrantlaneError } from "../errors.js";
import type { Game } from "../game.js";
import { type Doc, equal } from "../json/value.js";
import { stamped } from "./ack.js";

export class Mirror {
  /** Whether the game holds this copy's state. Until it does, what it holds is not progress. */
  attached = false;
  /** Why the state could not be read. */
  error: GrantlaneError | null = null;
  private lastText = "";

  constructor(
    private readonly game: Game,
    private readonly journal: Journal,
    private readonly update: (changes: Partial<Copy>) => void,
  ) {}

  attach(): void {
    if (this.attached) return;
    this.game.put(this.journal.copy.state);
    this.attached = true;
    this.lastText = "";
    this.capture(false);
  }

  /** Reads the game's state into the copy. */
  capture(played = true): void {
    if (!this.attached) return;
    let text: string;
    try {
      text = this.game.text();
      this.error = null;
    } catch (error) {
      if (!this.error) this.game.report(error as GrantlaneError);
      this.error = error as GrantlaneError;
      return;
    }
    if (text === this.lastText) return;
    this.lastText = text;
    const { copy } = this.journal;
    const state = stamped(JSON.parse(text) as Doc, copy);
    if (!equal(state, copy.state)) this.update({ state, changedAt: played ? Date.now() : copy.changedAt });
  }

  /** The state as it is now, to base a change on. */
  current(): Doc {
    this.capture();
    if (this.error) throw this.error;
    return this.journal.copy.state;
  }

  /** Changes the copy and the game together, or neither. */
  commit(state: Doc, changes: Partial<Copy> = {}): void {
    const before = this.journal.copy;
    const next = { ...changes, state: stamped(state, { ...before, ...changes }) };
    const { attached } = this;
    this.update(next);
    // `set` may call the SDK, which must not take the old state for progress.
    this.attached = false;
    try {
      if (attached) this.attach();
    } catch (error) {
      this.update(Object.fromEntries(Object.keys(next).map((key) => [key, before[key as keyof Copy]])));
      this.attached = true;
      throw error;
    }
  }
}
