/** Gives a realm to one tab. The others can ask for it, and the owner first writes down its unsent work. */
import type { Tabs } from "../machine/ports.js";
export declare class BrowserTabs implements Tabs {
    private readonly name;
    /** False where the page has none, or may not use them. The newest tab then owns the realm. */
    private hasLocks;
    private channel;
    private ousted;
    private unlock;
    private waiting;
    private isYielding;
    constructor(name: string);
    acquire(insist: boolean, ousted: () => void): Promise<boolean>;
    /** Only while the tab is in view. One that was forgotten must not take the realm from a tab that reloads. */
    wait(freed: () => void): void;
    release(): void;
    /** Whether the owner has let go. */
    private ask;
    private listen;
    private lock;
}
