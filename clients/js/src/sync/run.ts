/** What the steps share, for as long as this tab owns one account's copy. */

import type { Copy } from "../device/copy.js";
import type { Journal } from "../device/journal.js";
import type { GrantlaneError } from "../errors.js";
import type { Game } from "../game.js";
import type { Doc } from "../json/value.js";
import { type Call, isFinal } from "../net/http.js";
import type { Session } from "../net/session.js";
import type { Choice } from "../types.js";
import type { Terms } from "./flights.js";
import { Mirror } from "./mirror.js";
import type { Waiters } from "./waiters.js";

export interface Host {
  game: Game;
  waiters: Waiters;
  /** False once the server has shown itself too old for edits. */
  takesEdits: boolean;
  /** Something that the status depends on may have changed. */
  changed(): void;
  /** Another tab has claimed the copy. */
  ousted(): void;
  /** The game's `login` led to an account that is not this copy's. This ends the run. */
  wrongAccount(account: string): void;
}

export class Run {
  readonly mirror: Mirror;
  readonly game: Game;
  readonly life = new AbortController();

  epoch: string | null = null;
  /** Kept until an open is answered, so that a repeat takes nothing over. */
  openId: string | null = null;
  /** The next open drops unsent progress. */
  reverting = false;
  /** The player agrees to go on as a new account. */
  startsAnew = false;
  /** The copy follows the stored save. Otherwise only a save may be sent, to bring up the conflict. */
  inStep = false;
  readonly due = { save: false, drain: false, check: false, away: false };
  /** The server's clock less the device's, only for showing a time. */
  skew = 0;
  bytes = 0;

  /** The state that was last offered to the server, and when that ended. */
  attempted: Doc | null = null;
  attemptedAt = performance.now();
  /** The flight that has been handed to the browser, and whether its answer is still awaited. */
  sent: { id: string; awaited: boolean } | null = null;
  /** Entries whose gate may be read: the state that they were made in is stored. */
  readonly covered = new Set<string>();
  covering: string[] = [];
  /** Entries that never had to wait for the connection. */
  readonly prompt = new Set<string>();
  /** Battles that wait for the spawn budget. */
  held = { ids: new Set<string>(), until: 0 };

  /** Nothing is sent until the player asks. */
  halt: GrantlaneError | null = null;
  conflict: { code: string; choose: (choice: Choice) => void } | null = null;
  /** Calls that need not wait for the player, once a conflict comes up. */
  readonly onConflict = new Set<() => void>();
  /** Why the last save was refused. */
  refusal: GrantlaneError | null = null;
  /** Why a grant stays pending. */
  stuck: GrantlaneError | null = null;
  /** Why the last step failed. It is tried again. */
  trouble: GrantlaneError | null = null;
  private storageFailing = false;

  constructor(
    readonly host: Host,
    readonly session: Session,
    readonly journal: Journal,
  ) {
    this.game = host.game;
    this.mirror = new Mirror(host.game, journal, (changes) => this.update(changes));
  }

  get copy(): Copy {
    return this.journal.copy;
  }

  get ended(): boolean {
    return this.life.signal.aborted;
  }

  /** By identity, which is cheap: a save that finds them equal makes them one object. */
  get unsaved(): boolean {
    const { state, base, claims, force } = this.copy;
    return state !== base.state || claims.length > 0 || force;
  }

  terms(epoch: string): Terms {
    return { epoch, schema: this.game.settings.schema, takesEdits: this.host.takesEdits };
  }

  /** Updates made with no await between them are stored as one. */
  update(changes: Partial<Copy>): void {
    if (this.ended) return;
    this.journal.copy = { ...this.copy, ...changes };
    void this.flush();
  }

  async flush(): Promise<void> {
    await this.journal.flush();
    const { error } = this.journal;
    if (this.ended) return;
    if (error?.code === "other_tab") return this.host.ousted();
    if (error && !this.storageFailing) this.game.report(error);
    this.storageFailing = error !== null;
    this.host.changed();
  }

  /** Throws once the run has ended, so no step goes on after that. */
  async send<T>(call: Call): Promise<T> {
    try {
      const answer = await this.session.send<T>({ ...call, signal: this.life.signal }, this.copy.account);
      this.trouble = null;
      return answer;
    } catch (error) {
      if (isFinal(error)) this.trouble = null;
      throw error;
    } finally {
      this.life.signal.throwIfAborted();
    }
  }
}
