/** Gives a realm to one tab. The others can ask for it, and the owner first writes down its unsent work. */
export declare class Tabs {
    private readonly name;
    private readonly giveUp;
    private channel;
    private unlock;
    /** `giveUp` must stop all writing, and then call `release`. */
    constructor(name: string, giveUp: () => void);
    /** Whether this tab now owns the realm. Without Web Locks the newest tab always does. */
    acquire(insist: boolean): Promise<boolean>;
    release(): void;
    private lock;
}
