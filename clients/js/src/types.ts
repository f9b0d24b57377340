/** The public surface. `S` is the game's state: any object that survives `JSON.stringify`. */

import type { Arena } from "./arena.js";
import type { Boards, Tiles } from "./boards.js";
import type { GrantlaneError } from "./errors.js";
import type { Pvp } from "./pvp.js";
import type {
  Amounts,
  BattleResult,
  Breeding,
  ExportPage,
  Grant,
  Item,
  LedgerPage,
  LoginKind,
  Me,
  Offer,
  Reward,
  Summary,
  Uid,
} from "./wire.js";

export interface Options<S extends object> {
  /** The game's state now. */
  get: () => S;
  /** Replaces the game's state: on loading, and whenever a grant, a claim or a conflict changes it. */
  set: (next: S) => void;
  /** The state of a new game: for a new account, and after support resets the realm. */
  fresh: () => S;
  /** The server. By default, the one that served this module at `/sdk/grantlane.js`. */
  url?: string;
  /** What this device keeps its login and unsent progress under. By default `url`. */
  storageKey?: string;
  /** The save slot. By default `main`. */
  realm?: string;
  /** The game's own number for the shape of its save. By default 0. */
  schema?: number;
  /** The least time between two autosaves, from 0.05 to 86,400. By default 5. */
  autosaveSeconds?: number;
  /** Gives a fresh JWT or Steam ticket whenever a token is needed. By default the device logs in. */
  login?: () => Login | Promise<Login>;
  /** Puts a granted item into `state`, which is a draft. By default it goes into the first bag. */
  addItem?: (state: S, item: Item) => void;
  /** Applies a grant's `extra` to `state`, which is a draft. Without it, such a grant stays pending. */
  applyExtra?: (state: S, extra: Record<string, unknown>, grant: Grant) => void;
  /** Shows a grant that has just been applied. */
  onReward?: (grant: Grant) => void;
  onStatus?: (status: Status) => void;
  /** Chooses between two saves. By default the ready-made dialog asks the player. */
  onConflict?: (conflict: Conflict<S>) => Choice | Promise<Choice>;
  /** Hears of failures that no call is waiting for. By default `console.error`. */
  onError?: (error: GrantlaneError) => void;
  /** Whether to show the ready-made status badge. By default true. */
  badge?: boolean;
  fetch?: typeof fetch;
}

export interface Status {
  state: "saved" | "saving" | "offline" | "refused" | "conflict" | "elsewhere";
  /** The cause, unless the state is `saved` or `saving`. */
  code?: string;
  detail?: string;
  /** The save is past 80% of the largest allowed. */
  nearLimit: boolean;
}

export type Choice = "mine" | "theirs";

export interface Side<S> {
  summary: Summary;
  /** When it was last played, on the server's clock. Null for a realm with no save. */
  at: string | null;
  state: S | null;
}

export interface Conflict<S> {
  code: "version_conflict" | "regression";
  /** For a regression, the pointer of the value that fell. */
  path?: string;
  /** The server's time, to measure each side's `at` against. */
  now: string;
  mine: Side<S>;
  theirs: Side<S>;
}

export type Login = { email: string; password: string } | { jwt: string } | { steamTicket: string };
/** Needed once the account has a password. */
export type Proof = { password: string } | { recoveryCode: string };

export interface Account {
  me(): Promise<Me>;
  /** Switches to that login's account, and loads its save. The account left behind keeps its own. */
  logIn(login: Login | { recoveryCode: string }): Promise<void>;
  /** Adds a login to this account, and gives the kinds that it now has. */
  link(login: Login): Promise<LoginKind[]>;
  unlink(kind: LoginKind, proof?: Proof): Promise<LoginKind[]>;
  /** Makes a new recovery code, which replaces the last. */
  recoveryCode(password?: string): Promise<string>;
  changePassword(newPassword: string, proof: Proof): Promise<void>;
  /** Returns to the account that this device had before `logIn`, or else starts a new one. */
  logOut(options?: { everywhere?: boolean }): Promise<void>;
  export(after?: number): Promise<ExportPage>;
  /** Deletes the account and this device's copies for good, and then does as `logOut` does. */
  delete(proof?: Proof): Promise<void>;
}

/** Writes wait on the device until the server answers, and resolve once their grant is applied. */
export interface Economy {
  battle(encounter: string, options?: { won?: boolean; chain?: string }): Promise<BattleResult>;
  wallet(): Promise<Amounts>;
  ledger(query?: { before?: number; currency?: string; limit?: number }): Promise<LedgerPage>;
  shop(): Promise<Record<string, Offer>>;
  buy(offer: string, count?: number): Promise<Grant>;
  spend(currency: Amounts, extra?: Record<string, unknown>): Promise<Grant>;
  rewards(): Promise<Record<string, Reward>>;
  claim(reward: string): Promise<Grant>;
  hatch(egg: Uid): Promise<Grant>;
  breed(parents: [Uid, Uid]): Promise<Breeding>;
  breedings(): Promise<Breeding[]>;
  collect(breeding: string): Promise<Grant>;
  /** Has the server take the items out of the save, and pay for them. */
  dismantle(uids: Uid[], reason?: string): Promise<Grant | null>;
}

export interface Lane<S extends object> extends Economy {
  readonly status: Status;
  readonly account: Account;
  readonly boards: Boards;
  readonly tiles: Tiles;
  readonly pvp: Pvp;
  readonly arena: Arena;
  /** Sends everything now. Resolves when it is stored or cannot be; the status says which. */
  save(): Promise<Status>;
  /** As `save`, and also checks that this client still holds the realm, and fetches pending grants. */
  drain(): Promise<Status>;
  /** Takes the item out of the state, if it is still there, and destroys it with the next save. */
  consume(uid: Uid, reason: string): void;
  /** Takes the realm from another tab or device or, if `signed_out`, goes on as a new account. Only if the player asks. */
  takeOver(): Promise<Status>;
  /** Starts again from `state`, by default a new game. The old items are destroyed, and the wallet stays. */
  freshStart(state?: S): Promise<Status>;
  /** Drops unsent progress, and takes the server's save. Offline, nothing is dropped. */
  revert(): Promise<Status>;
  /** Tries to save, keeps the rest on the device, and stops. */
  close(): Promise<void>;
}
