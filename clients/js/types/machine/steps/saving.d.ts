import type { Run } from "../run.js";
/** Turns the state as it was last read into a flight, unless the server has it. */
export declare function startSave(run: Run, epoch: string): void;
export declare function sendFlight(run: Run): Promise<void>;
