/** The stored save, to the byte: edits count bytes of the text that the server holds. */

import type { Base } from "../copy.js";
import { type Operation, patched } from "../../json/patch.js";
import type { Doc } from "../../json/value.js";
import type { Stored } from "../net/answers.js";
import { textAsSent } from "../net/http.js";

// A copy's states never change, and each is wanted as text twice: as a save, and as the next one's base.
const texts = new WeakMap<Doc, string>();

export function textOf(state: Doc): string {
  const text = texts.get(state) ?? JSON.stringify(state);
  texts.set(state, text);
  return text;
}

/** `text` is as `JSON.stringify` gave it. */
export function stateFrom(text: string): Doc {
  const state = JSON.parse(text) as Doc;
  texts.set(state, text);
  return state;
}

export function storedText({ state, text }: Base): string | null {
  return state && (text ?? textOf(state));
}

/** The base for this stored text. If `current` is what that parses to, in the order of its keys too, the two share one object. */
export function baseOf(ver: number, text: string | null, current: Doc): Base {
  if (text === null) return { ver, state: null };
  const stored = text === textOf(current) ? current : (JSON.parse(text) as Doc);
  const state = textOf(stored) === textOf(current) ? current : stored;
  return text === textOf(state) ? { ver, state } : { ver, state, text };
}

export function baseFrom({ ver, data }: Stored, current: Doc): Base {
  return baseOf(ver, data && (textAsSent(data) ?? textOf(data)), current);
}

/**
 * The text once the server has applied `patch`. It is exact if this SDK wrote the base. Another client's
 * spellings are lost here, and then the next save is refused for its checksum, and goes whole.
 */
export function patchedText(base: Base, patch: Operation[]): string | null {
  const text = storedText(base);
  return text && JSON.stringify(patched(JSON.parse(text) as Doc, patch));
}
