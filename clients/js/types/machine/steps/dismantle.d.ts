/** The one write in which the server changes the save. No save is sent until its outcome is known. */
import type { Entry } from "../copy.js";
import type { Run } from "../run.js";
export declare const isDismantle: (entry: Entry) => boolean;
export declare function sealedEntry(run: Run): Entry | undefined;
export declare function seal(run: Run, entry: Entry, epoch: string): void;
/** After an open, the retired epoch makes this a question: a dismantle that landed replays, and no other runs. */
export declare function recoverDismantle(run: Run): Promise<void>;
export declare function sendDismantle(run: Run, entry: Entry): Promise<void>;
