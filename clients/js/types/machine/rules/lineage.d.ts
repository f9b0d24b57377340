/**
 * A page that closes never hears whether its last save landed, and the server remembers only the newest
 * `write_id`. So each `write_id` also names the last save of every other writer that it builds on. A device
 * that finds its own there knows that nothing of it is missing, and need not ask the player.
 *
 * The form is `WRITER-NONCE`, joined by dots, newest first.
 */
import type { Copy } from "../copy.js";
export declare function linksOf(writeId: string | null): string[];
export declare function newWriteId({ writer, lineage }: Copy, nonce: string): string;
export declare function isWrittenBy(storedId: string | null, writer: string): boolean;
export declare function buildsOn(storedId: string | null, ownId: string): boolean;
