/** For keyed calls that make sense only now, and so do not wait in the outbox. */
export declare function pause(seconds: number): Promise<void>;
/** Sends it again while the server is away, `tries` times in all or until `life` ends. */
export declare function patiently<T>(send: () => Promise<T>, tries: number, life: AbortSignal): Promise<T>;
