/** One page's hold on one realm. It starts a run when the tab gets the realm, and ends it when it must let go. */

import { newCopy } from "./device/copy.js";
import { type Identity, changeIdentity, readIdentity } from "./device/identity.js";
import { type Address, Journal, otherTab } from "./device/journal.js";
import { Tabs } from "./device/tabs.js";
import { GrantlaneError, failure } from "./errors.js";
import { Game } from "./game.js";
import type { Doc } from "./json/value.js";
import type { Call } from "./net/http.js";
import { Session } from "./net/session.js";
import { randomId } from "./random.js";
import type { Settings } from "./settings.js";
import { enqueue } from "./sync/actions.js";
import { Engine } from "./sync/engine.js";
import { type Host, Run } from "./sync/run.js";
import { statusFor, statusOf } from "./sync/status.js";
import { Waiters } from "./sync/waiters.js";
import type { Status } from "./types.js";

export class Client implements Host {
  readonly game: Game;
  readonly waiters = new Waiters();
  readonly life = new AbortController();
  session!: Session;
  engine: Engine | null = null;
  /** Why there is no engine, unless one is starting. */
  absence: GrantlaneError | null = null;
  onStatus: (status: Status) => void = () => {};
  takesEdits = true;
  private readonly tabs: Tabs;
  private told = "";
  private moves: Promise<unknown> = Promise.resolve();

  constructor(readonly settings: Settings) {
    this.game = new Game(settings);
    this.tabs = new Tabs(`grantlane ${settings.storageKey} ${settings.realm}`, () => this.ousted());
  }

  get status(): Status {
    if (this.engine) return statusOf(this.engine.run);
    return this.absence ? statusFor(this.absence) : { state: "saving", nearLimit: false };
  }

  changed(): void {
    const { status } = this;
    if (this.life.signal.aborted || JSON.stringify(status) === this.told) return;
    this.told = JSON.stringify(status);
    this.onStatus(status);
    this.game.tell("onStatus", () => this.settings.onStatus?.(status));
  }

  /** The engine, for a call that writes. */
  owner(): Engine {
    if (this.engine) return this.engine;
    throw this.absence ?? new GrantlaneError("loading", "the save is being loaded");
  }

  read<T>(call: Call): Promise<T> {
    return this.session.send<T>(call);
  }

  /** A keyed write: through the outbox, after a save, and with its grant applied. `body` holds the key. */
  write<A, T>(path: string, body: object, pick: (answer: A) => T): Promise<T> {
    try {
      const engine = this.owner();
      const { id } = enqueue(engine.run, path, body);
      void engine.work();
      return this.waiters.wait(id, pick);
    } catch (cause) {
      return Promise.reject(failure("bad_request", "the request is not JSON", cause));
    }
  }

  /** Takes the realm from another tab only if it `insist`s. */
  start(insist: boolean): Promise<void> {
    return this.inTurn(() => this.begin(insist));
  }

  /** Stores what is unsent, and lets go. */
  stop(why: GrantlaneError): Promise<void> {
    return this.inTurn(async () => {
      await this.end(why);
      this.waiters.abandon(why);
      this.tabs.release();
    });
  }

  /** Lets go at once, for a page that is closing or entering the back-forward cache. */
  suspend(): void {
    void this.end(null);
    this.tabs.release();
  }

  /** Ends the run, changes who the device is, and starts again. */
  switchTo(change: (now: Identity) => Partial<Identity>, between?: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      await this.end(null);
      this.waiters.abandon(new GrantlaneError("account_changed", "the write waits for its own account"));
      try {
        await changeIdentity(this.settings.storageKey, change);
        await between?.();
      } finally {
        await this.begin(true);
      }
    });
  }

  ousted(): void {
    if (!this.life.signal.aborted) void this.stop(otherTab());
  }

  wrongAccount(account: string): void {
    void this.end(null);
    this.switchTo(({ known }) => ({ deviceId: known[account] ?? randomId() })).catch((error) =>
      this.game.report(error),
    );
  }

  /** Resolves once no start, stop or switch is under way. */
  async steady(): Promise<void> {
    for (let moves = null; moves !== this.moves;) await (moves = this.moves);
  }

  private inTurn(move: () => Promise<void>): Promise<void> {
    const done = this.moves.then(move);
    this.moves = done.catch(() => {});
    return done;
  }

  private async end(why: GrantlaneError | null): Promise<void> {
    const run = this.engine?.run;
    run?.mirror.capture();
    run?.life.abort();
    this.engine = null;
    this.absence = why;
    this.changed();
    await run?.journal.flush();
    if (run?.journal.error?.code === "storage_failed") this.game.report(run.journal.error);
  }

  private async begin(insist: boolean): Promise<void> {
    if (this.engine || this.life.signal.aborted) return;
    try {
      const owned = await this.tabs.acquire(insist);
      await (owned ? this.load() : this.look());
    } catch (cause) {
      const error = failure("storage_failed", "the save could not be loaded", cause);
      await this.end(error);
      this.tabs.release();
      throw error;
    }
    this.changed();
  }

  /** A tab that does not own the realm shows the device's copy, and writes nothing. */
  private async look(): Promise<void> {
    const { storageKey, realm, schema } = this.settings;
    const { deviceId } = await readIdentity(storageKey);
    this.session = new Session(this.settings, deviceId);
    this.absence = otherTab();
    const copy = await Journal.peek([storageKey, deviceId, realm]);
    if (copy && copy.schema <= schema) this.game.put(copy.state);
    else if (this.game.textOrNull() === null) this.game.put(this.game.fresh());
  }

  private async load(): Promise<void> {
    const { storageKey, realm, schema } = this.settings;
    const { deviceId, realms } = await readIdentity(storageKey);
    const address: Address = [storageKey, deviceId, realm];
    this.session = new Session(this.settings, deviceId);
    // Only the very first copy starts from the game's own state, which later may be another account's.
    const converting = !realms.includes(realm) && this.settings.get() != null;
    const first = newCopy(converting ? (JSON.parse(this.game.text()) as Doc) : this.game.fresh(), schema);
    const journal = await Journal.claim(address, first);
    if (!realms.includes(realm))
      await changeIdentity(storageKey, (now) => ({ realms: [...now.realms, realm] }));
    if (journal.copy.schema > schema) {
      this.absence = new GrantlaneError(
        "client_outdated",
        "a newer build made this device's save; update the game",
      );
      return this.tabs.release();
    }
    const run = new Run(this, this.session, journal);
    if (journal.copy.schema < schema) run.update({ schema });
    run.mirror.attached = converting && journal.copy === first;
    this.absence = null;
    this.engine = new Engine(run);
    await this.engine.start();
  }
}
