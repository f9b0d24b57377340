/** Finds play marks, in a state or in the text of one, however that is wrapped. */

import type { Copy } from "../../clients/js/src/machine/copy.js";

const MARK = /mark-[A-C]\d+/g;

export const markOf = (device: string, number: number) => `mark-${device}${number}`;

export function marksIn(...holders: unknown[]): Set<string> {
  return new Set(JSON.stringify(holders).match(MARK));
}

/** Those that a device can still bring back. Its base and its flights only describe the server's side. */
export function marksHeldBy(copy: Copy | undefined): Set<string> {
  return marksIn(copy?.state, copy?.asides, copy?.refused);
}
