/** A save as a file that a player can keep. Later releases must go on reading it. */

import { GrantlaneError } from "../errors.js";
import { withoutTags } from "../json/tagged.js";
import { type Doc, type Json, isDoc } from "../json/value.js";
import type { Ack, Copy, Receipt } from "./copy.js";
import { type Game, WRAPPER } from "./game.js";
import { MOST_RECEIPTS } from "./rules/receipts.js";
import { demand, isText } from "./settings.js";

const FORMAT = 1;
const MEMBERS = ["save", "tagged", "schema"];
// The server's limit.
const LONGEST_GID = 1000;

/** It has either the `save`, or the game's own state in `tagged` form. */
interface SaveFile {
  grantlane: number;
  account: string | null;
  realm: string;
  generation: number | null;
  schema: number;
  ack: Ack | null;
  /** The receipts behind the ack, by which the server can tell a file from a database that it has lost. */
  grants?: Receipt[];
  save?: Json;
  tagged?: Json;
}

export function fileOf(copy: Copy, realm: string, member: "save" | "tagged", text: string): string {
  const { account, generation, schema, ack, receipts } = copy;
  const head: SaveFile = { grantlane: FORMAT, account, realm, generation, schema, ack, grants: receipts };
  return `${JSON.stringify(head).slice(0, -1)},"${member}":${text}}`;
}

/** A file's ack counts only in the realm that wrote it. Any other file takes the copy's, so no reward comes twice. */
export function readFile(
  text: string,
  copy: Copy,
  game: Game,
): Pick<Copy, "state" | "ack"> & Pick<SaveFile, "grants"> {
  const content = parsed(text);
  const isFile = isDoc(content) && "grantlane" in content && MEMBERS.some((name) => name in content);
  if (!isFile) return { state: asSave(content), ack: copy.ack };
  demand(typeof content.grantlane === "number", "the save file is damaged: its `grantlane` is not a number");
  const file = content as unknown as SaveFile;
  const { realm, schema } = game.settings;
  if (file.grantlane > FORMAT || file.schema > schema) {
    throw new GrantlaneError("client_outdated", "a newer build made this file; update the game");
  }
  const state =
    "tagged" in file ? game.saveOf("the file", () => withoutTags(file.tagged)) : asSave(file.save);
  const isOwn = file.account === copy.account && file.realm === realm && file.generation === copy.generation;
  if (!isOwn) return { state, ack: copy.ack };
  const { ack = null, grants = [] } = file;
  const numbers = ack === null ? [] : [ack.through, ...(Array.isArray(ack.also) ? ack.also : [null])];
  demand(numbers.every(Number.isSafeInteger), "the save file is damaged: its `ack` is not one");
  demand(
    Array.isArray(grants) && grants.length <= MOST_RECEIPTS && grants.every(isReceipt),
    "the save file is damaged: its `grants` are no receipts",
  );
  return { state, ack, grants };
}

const isReceipt = (each: Receipt | null) =>
  each && Number.isSafeInteger(each.seq) && each.seq >= 0 && isText(each.gid, LONGEST_GID);

export function asSave(value: Json | undefined): Doc {
  if (isDoc(value)) return value;
  demand(Array.isArray(value) || typeof value === "string", "the file holds no save");
  return { [WRAPPER]: value };
}

function parsed(text: string): Json {
  demand(typeof text === "string", "a save file must be given as its text");
  try {
    // Trimming also takes the byte order mark that some editors add.
    return JSON.parse(text.trim()) as Json;
  } catch (cause) {
    throw new GrantlaneError("bad_request", "this is not a save file, or only part of one", { cause });
  }
}
