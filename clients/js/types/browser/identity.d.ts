/** The device's login. It is kept in IndexedDB, in localStorage and in the page, and any one of them is enough. */
import type { Identity } from "../machine/ports.js";
export declare class Identities {
    private readonly storageKey;
    private last;
    private readonly localKey;
    constructor(storageKey: string);
    change(change?: (now: Identity) => Partial<Identity>): Promise<Identity>;
    /** Puts back what the browser has cleared. */
    restoreLocal(): void;
    restore(store: IDBObjectStore): Promise<void>;
    private spare;
    private likeliest;
}
