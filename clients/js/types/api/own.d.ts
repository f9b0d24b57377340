import type { Client } from "../machine/client.js";
import type { Grant } from "../wire.js";
/** The routes of the game's own feature.py. */
export interface Own {
    /** A `post` function. Like any write, it waits on the device, and resolves once its grant is applied. */
    call<T = unknown>(name: string, args?: object): Promise<{
        answer: T;
        grant: Grant | null;
    }>;
    /** A `get` function. */
    ask<T = unknown>(name: string, args?: Record<string, string | number>): Promise<T>;
}
export declare function own(client: Client): Own;
