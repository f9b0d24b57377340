/** Takes the realm, and works out how the device's copy stands to the stored save. */
import type { Run } from "./run.js";
export declare function open(run: Run): Promise<void>;
