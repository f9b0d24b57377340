/** What the player reads. */
import type { Status } from "../types.js";
export interface Notice {
    title: string;
    text?: string;
    action?: "takeOver" | "revert";
}
export declare function noticeFor({ state, code, detail, nearLimit }: Status): Notice;
/** `/maxFloor` reads "Max floor". */
export declare function labelFor(pointer: string): string;
export declare function valueText(value: unknown): string;
/** Both times are the server's, so a wrong clock on the device changes nothing. */
export declare function timeAgo(at: string, now: string): string;
