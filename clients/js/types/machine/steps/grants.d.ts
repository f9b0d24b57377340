/** Fetches grants and applies them to the state, each in the same change as its ack. */
import type { Grant } from "../../wire.js";
import type { Run } from "../run.js";
export declare function drain(run: Run): Promise<void>;
/** Any save ends the time away, so this comes first. A claim whose answer is lost is still drained. */
export declare function claimTimeAway(run: Run): Promise<void>;
/** `complete` says that these are all the pending grants. One that fails stays pending, and holds up no other. */
export declare function applyGrants(run: Run, grants: Grant[], complete: boolean): Promise<void>;
