/** Logins. A device stays logged in by a device id of its own for each account, and stores no password. */
import type { Client } from "./client.js";
import type { Account } from "./types.js";
export declare function account(client: Client): Account;
