/** What a game may ask of a run. Each changes the copy at once, and leaves the sending to the engine. */
import type { Uid } from "../wire.js";
import type { Entry } from "./copy.js";
import type { Run } from "./run.js";
import type { State } from "./types.js";
export declare function enqueue(run: Run, path: string, body: object): Entry;
export declare function consume(run: Run, uid: Uid, reason: string): void;
export declare function freshStart(run: Run, state?: State): void;
export declare function exportSave(run: Run): string;
export declare function importSave(run: Run, file: string): void;
