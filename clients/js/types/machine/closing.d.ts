/** A closing page's last save. Nothing here may wait, since no later task is sure to run. */
import type { Run } from "./run.js";
export declare function lastSave(run: Run): void;
