/**
 * A page that closes never hears whether its last save landed, and the server remembers only the newest
 * `write_id`. So each `write_id` also names the last save of every other writer that it builds on. A device
 * that finds its own there knows that nothing of it is missing, and need not ask the player.
 *
 * The form is `WRITER-NONCE`, joined by dots, newest first.
 */

import type { Copy } from "../copy.js";

// Eight links of 21 characters fit in a key's 200.
const LINKS = 8;
const LINK = /^[0-9a-f]{8}-[0-9a-f]{12}$/;

export function linksOf(writeId: string | null): string[] {
  return (writeId ?? "").split(".").filter((link) => LINK.test(link));
}

export function newWriteId({ writer, lineage }: Copy, nonce: string): string {
  const others = lineage.filter((link) => !link.startsWith(writer));
  return [`${writer}-${nonce}`, ...others].slice(0, LINKS).join(".");
}

export function isWrittenBy(storedId: string | null, writer: string): boolean {
  return linksOf(storedId)[0]?.startsWith(`${writer}-`) ?? false;
}

export function buildsOn(storedId: string | null, ownId: string): boolean {
  return linksOf(storedId).includes(linksOf(ownId)[0]);
}
