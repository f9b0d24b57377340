/** What the player reads. */
import type { Conflict, State, Status } from "../machine/types.js";
export interface Notice {
    title: string;
    text?: string;
    action?: "takeOver" | "resume" | "revert" | "dismiss";
}
export declare function noticeFor({ state, code, detail, nearLimit, deviceCopy, ban }: Status): Notice;
export declare function newsFor(code: string): Notice;
export declare function reasonFor({ path, rewound }: Conflict<State>): string;
export declare function dateText(time: string | number, timeStyle?: "short" | "medium"): string;
/** `/maxFloor` reads "Max floor". An element of an array in `state` goes by its `name` or `id`. */
export declare function labelFor(pointer: string, state?: unknown): string;
/** `other` is the other side's value. Two that differ never read the same. */
export declare function valueText(value: unknown, other: unknown, now: number): string;
/** Both times are the server's, so a wrong clock on the device changes nothing. */
export declare function timeAgo(at: string, now: string): string;
