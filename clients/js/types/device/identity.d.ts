/** Who this device is to one server. Each device id leads to one account, and has its own copies. */
export interface Identity {
    deviceId: string;
    /** The device id that a logout returns to. */
    home: string | null;
    /** Device ids by account, so that an account finds its unsent progress again. */
    known: Record<string, string>;
    /** Realms that have a copy. In any other, the game's own state is progress from before the SDK. */
    realms: string[];
}
export declare function changeIdentity(storageKey: string, change: (now: Identity) => Partial<Identity>): Promise<Identity>;
export declare function readIdentity(storageKey: string): Promise<Identity>;
export declare function eraseCopies(storageKey: string, deviceId: string): Promise<void>;
/** For an account whose device id has stopped leading to it. */
export declare function moveCopies(storageKey: string, from: string, to: string): Promise<void>;
