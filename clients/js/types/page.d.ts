/** What the page's own life means for the save. */
import type { Client } from "./client.js";
export declare function watchPage(client: Client): void;
