/** What a game may ask of a run. Each changes the copy at once, and leaves the sending to the engine. */
import type { Entry } from "../device/copy.js";
import type { Uid } from "../wire.js";
import type { Run } from "./run.js";
export declare function enqueue(run: Run, path: string, body: object): Entry;
export declare function consume(run: Run, uid: Uid, reason: string): void;
export declare function freshStart(run: Run, state?: object): void;
/** Has the next step open the realm again. */
export declare function reopen(run: Run): void;
