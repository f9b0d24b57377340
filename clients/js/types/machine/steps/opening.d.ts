/** Takes the realm, and brings the device's copy in line with the stored save. */
import type { Run } from "../run.js";
export declare function open(run: Run): Promise<void>;
