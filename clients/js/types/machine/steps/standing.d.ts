import { GrantlaneError } from "../../errors.js";
import type { Run } from "../run.js";
/** Throws `stale_epoch` if this client no longer holds the realm, and else gives the stored `ver`. */
export declare function checkStanding(run: Run, epoch?: string): Promise<number>;
/** The server seems to have forgotten something. The engine answers this by opening again, which tells for sure. */
export declare function rewound(): GrantlaneError;
/** Whether a failure shows that. */
export declare function showsRewind(run: Run, { code, problem }: GrantlaneError): boolean;
