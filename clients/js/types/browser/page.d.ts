/** What the page's own life means for the save. */
import type { Client } from "../machine/client.js";
export declare function watchPage(client: Client): void;
