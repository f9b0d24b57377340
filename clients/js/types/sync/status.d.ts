import type { GrantlaneError } from "../errors.js";
import type { Status } from "../types.js";
import type { Run } from "./run.js";
export declare function statusFor(error: GrantlaneError, nearLimit?: boolean): Status;
/** The gravest thing that is true. */
export declare function statusOf(run: Run): Status;
