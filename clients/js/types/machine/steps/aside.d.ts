/** A state that is given up goes into the server's history. Until it is there, the device keeps it. */
import type { Aside } from "../copy.js";
import type { Run } from "../run.js";
export declare function setAside(run: Run, why: Aside["why"], text?: string): void;
export declare function isRescueDue(run: Run): boolean;
export declare function rescue(run: Run): void;
export declare function sendAside(run: Run): Promise<void>;
