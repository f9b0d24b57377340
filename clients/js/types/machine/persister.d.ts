/** Holds the copy, and writes it to the device after each change. Storage that fails or hangs holds nothing up. */
import { GrantlaneError } from "../errors.js";
import type { Copy } from "./copy.js";
import type { Clock, Place } from "./ports.js";
export declare class Persister {
    copy: Copy;
    private readonly place;
    private readonly clock;
    /** Why the last write failed. The code `other_tab` means that another tab has claimed the copy. */
    error: GrantlaneError | null;
    private stored;
    private queue;
    private isHanging;
    constructor(copy: Copy, place: Place, clock: Clock);
    /** Resolves once the copy as it is now is stored, or `error` says why not. */
    flush(): Promise<void>;
    /** For a page that may get no more time. */
    leave(): void;
    private write;
}
