/** Requests by `fetch`. */
import type { Network } from "../machine/ports.js";
export declare function fetching(server: string, send: typeof fetch): Network;
