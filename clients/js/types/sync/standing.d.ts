import type { Run } from "./run.js";
/** Throws `stale_epoch` if this client no longer holds the realm, and else gives the stored `ver`. */
export declare function checkStanding(run: Run): Promise<number>;
