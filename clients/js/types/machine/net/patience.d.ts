/** For keyed calls that make sense only now, and so do not wait in the outbox. */
import type { Clock } from "../ports.js";
export declare function pause(clock: Clock, seconds: number): Promise<void>;
/** Sends it again while the server is away, `tries` times in all or until `life` ends. */
export declare function patiently<T>(clock: Clock, send: () => Promise<T>, tries: number, life: AbortSignal): Promise<T>;
