/** One page's hold on one realm. It starts a run when the tab gets the realm, and ends it when it must let go. */
import { type Identity } from "./device/identity.js";
import { GrantlaneError } from "./errors.js";
import { Game } from "./game.js";
import type { Call } from "./net/http.js";
import { Session } from "./net/session.js";
import type { Settings } from "./settings.js";
import { Engine } from "./sync/engine.js";
import { type Host } from "./sync/run.js";
import { Waiters } from "./sync/waiters.js";
import type { Status } from "./types.js";
export declare class Client implements Host {
    readonly settings: Settings;
    readonly game: Game;
    readonly waiters: Waiters;
    readonly life: AbortController;
    session: Session;
    engine: Engine | null;
    /** Why there is no engine, unless one is starting. */
    absence: GrantlaneError | null;
    onStatus: (status: Status) => void;
    takesEdits: boolean;
    private readonly tabs;
    private told;
    private moves;
    constructor(settings: Settings);
    get status(): Status;
    changed(): void;
    /** The engine, for a call that writes. */
    owner(): Engine;
    read<T>(call: Call): Promise<T>;
    /** A keyed write: through the outbox, after a save, and with its grant applied. `body` holds the key. */
    write<A, T>(path: string, body: object, pick: (answer: A) => T): Promise<T>;
    /** Takes the realm from another tab only if it `insist`s. */
    start(insist: boolean): Promise<void>;
    /** Stores what is unsent, and lets go. */
    stop(why: GrantlaneError): Promise<void>;
    /** Lets go at once, for a page that is closing or entering the back-forward cache. */
    suspend(): void;
    /** Ends the run, changes who the device is, and starts again. */
    switchTo(change: (now: Identity) => Partial<Identity>, between?: () => Promise<void>): Promise<void>;
    ousted(): void;
    wrongAccount(account: string): void;
    /** Resolves once no start, stop or switch is under way. */
    steady(): Promise<void>;
    private inTurn;
    private end;
    private begin;
    /** A tab that does not own the realm shows the device's copy, and writes nothing. */
    private look;
    private load;
}
