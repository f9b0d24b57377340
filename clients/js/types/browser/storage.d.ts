/** The device's storage for one server. */
import type { Storage } from "../machine/ports.js";
/** It watches for cleared site data until `signal` aborts. */
export declare function browserStorage(storageKey: string, signal: AbortSignal): Storage;
