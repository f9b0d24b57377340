import { type GrantlaneError } from "../../errors.js";
import type { Stored } from "../net/answers.js";
import type { Run } from "../run.js";
import type { Why } from "../types.js";
/** Replaces the copy's state with the server's. The game gets it at the next `attach`. */
export declare function takeTheirs(run: Run, stored: Stored, why: Why): void;
export declare function resolveConflict(run: Run, error: GrantlaneError): Promise<void>;
