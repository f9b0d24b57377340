/** Keyed writes. Each is on the device before it is sent, and leaves once its grant is applied. */
import { GrantlaneError } from "../../errors.js";
import type { Entry } from "../copy.js";
import type { Written } from "../net/answers.js";
import type { Run } from "../run.js";
export declare function nextEntry(run: Run): Entry | undefined;
export declare function editEntry(run: Run, id: string, changes: Partial<Entry>): void;
export declare function finishEntry(run: Run, { id }: Entry, outcome: Written | GrantlaneError): void;
export declare function sendEntry(run: Run, entry: Entry): Promise<void>;
