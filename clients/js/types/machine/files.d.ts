/** A save as a file that a player can keep. Later releases must go on reading it. */
import { type Doc, type Json } from "../json/value.js";
import type { Copy } from "./copy.js";
import { type Game } from "./game.js";
export declare function fileOf(copy: Copy, realm: string, member: "save" | "tagged", text: string): string;
/** A file's ack counts only in the realm that wrote it. Any other file takes the copy's, so no reward comes twice. */
export declare function readFile(text: string, copy: Copy, game: Game): Pick<Copy, "state" | "ack">;
export declare function asSave(value: Json | undefined): Doc;
