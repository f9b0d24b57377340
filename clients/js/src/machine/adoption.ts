/** A realm's first copy on a device: the progress that the game had before the SDK, or a new game. */

import { GrantlaneError } from "../errors.js";
import { crc32 } from "../json/crc32.js";
import { alike } from "../json/differences.js";
import type { Doc } from "../json/value.js";
import { type Copy, newCopy } from "./copy.js";
import { fileOf } from "./files.js";
import type { Neighbour, Neighbours } from "./neighbours.js";
import type { Ports } from "./ports.js";
import { ackIn, stamped } from "./rules/ack.js";

export interface First {
  copy: Copy;
  /** The game holds the copy's state already. */
  isAdopted: boolean;
}

/** `others` are the device's other copies, or null if it has had this realm before, as any account's. */
export function firstCopy(lane: Neighbour, ports: Ports, page: Neighbours, others: Copy[] | null): First {
  const { game } = lane;
  const { adopt, schema, get } = game.settings;
  const now = ports.clock.now();
  const start = (state: Doc) => newCopy(state, schema, now, ports.random(4));
  if (!others || adopt === false || get() == null) return { copy: start(game.fresh()), isAdopted: false };

  const text = game.text();
  const state = JSON.parse(text) as Doc;
  const played = !game.isFresh(state, now);
  const isKept = others.some((copy) => alike(state, copy.state, now));
  const mayBeAnothers = () =>
    others.some((copy) => copy.marks.includes(crc32(text)) || (copy.shape && ackIn(state, copy.shape))) ||
    page.hasRead(lane, state, now);
  if (adopt || !played || !(isKept || mayBeAnothers())) {
    return { copy: { ...start(state), played, marks: [crc32(text)] }, isAdopted: true };
  }
  const copy = start(game.fresh());
  if (isKept) return { copy, isAdopted: false };
  const detail =
    "the game's state seems to be another slot's, so this one starts anew; see the option `adopt`";
  game.report(new GrantlaneError("not_adopted", detail));
  return { copy: { ...copy, refused: fileOf(copy, game.settings.realm, "save", text) }, isAdopted: false };
}

/** What the game has loaded by itself and is about to lose. It may be an import, or play without the SDK. */
export function displaced(lane: Neighbour, copy: Copy, page: Neighbours, now: number): string | null {
  const { game } = lane;
  // At a later start of this lane, the game holds what the lane gave it.
  const state = game.settings.adopt === false || game.lastState !== undefined ? null : game.read();
  if (!state) return null;
  const text = JSON.stringify(state);
  const isKnown = copy.marks.includes(crc32(text)) || alike(stamped(state, copy), copy.state, now);
  return isKnown || game.isFresh(state, now) || page.hasRead(lane, state, now) ? null : text;
}
