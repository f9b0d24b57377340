import type { GrantlaneError } from "../errors.js";
import type { Run } from "./run.js";
import type { Status } from "./types.js";
export declare function statusFor(error: GrantlaneError): Status;
export declare function statusOf(run: Run): Status;
