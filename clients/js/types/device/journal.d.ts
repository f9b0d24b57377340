/** Keeps a copy in IndexedDB. Each write names the revision that it follows, so only one tab can write. */
import { GrantlaneError } from "../errors.js";
import type { Copy } from "./copy.js";
export type Address = [storageKey: string, deviceId: string, realm: string];
export declare class Journal {
    private readonly address;
    private stored;
    copy: Copy;
    /** Why the last write failed. The code `other_tab` means that another tab has claimed the copy. */
    error: GrantlaneError | null;
    private writing;
    private queue;
    private constructor();
    static peek(address: Address): Promise<Copy | undefined>;
    /** Takes the copy from whichever tab wrote it last. `first` is used if there is none. */
    static claim(address: Address, first: Copy): Promise<Journal>;
    /** Resolves once the copy as it is now is stored, or `error` says why not. */
    flush(): Promise<void>;
    /** A closing page gets no time for IndexedDB, so what that lacks goes to localStorage, which is synchronous. */
    leaveNote(): void;
    private write;
}
export declare function otherTab(): GrantlaneError;
