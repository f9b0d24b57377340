import type { Client } from "./client.js";
import type { Economy } from "./types.js";
export declare function economy(client: Client): Economy;
