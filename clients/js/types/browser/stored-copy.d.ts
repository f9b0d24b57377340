/** One copy in IndexedDB. Each write names the tab that claimed it, so only one tab can write. */
import { type Copy } from "../machine/copy.js";
import type { Place } from "../machine/ports.js";
import type { Identities } from "./identity.js";
type Address = [storageKey: string, deviceId: string, realm: string];
export declare class StoredCopy implements Place {
    private readonly address;
    private readonly identities;
    found: Copy | undefined;
    /** The last copy that it was given, stored or not. */
    latest: Copy | undefined;
    private readRev;
    private failure;
    private readonly owner;
    private count;
    private stored;
    private writing;
    private isOusted;
    private constructor();
    /** `earlier` is this page's last claim of the same address, which may hold what storage would not take. */
    static claim(address: Address, identities: Identities, earlier: StoredCopy | undefined): Promise<StoredCopy>;
    /** Writes the copy again whenever the site's data is cleared, until `signal` aborts. */
    watch(signal: AbortSignal): void;
    write(copy: Copy): Promise<void>;
    /** A closing page gets no time for IndexedDB, so what that lacks goes to localStorage, which is synchronous. */
    leave(copy: Copy): void;
    /** Writes the copy again if the site's data was cleared. */
    private restore;
    /** Whether the copy is still there. Throws if another tab has claimed it. */
    private check;
    private owns;
    private revision;
    private put;
}
export {};
