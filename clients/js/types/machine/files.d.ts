/** A save as a file that a player can keep. Later releases must go on reading it. */
import { type Doc, type Json } from "../json/value.js";
import type { Ack, Copy, Receipt } from "./copy.js";
import { type Game } from "./game.js";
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
export declare function fileOf(copy: Copy, realm: string, member: "save" | "tagged", text: string): string;
/** A file's ack counts only in the realm that wrote it. Any other file takes the copy's, so no reward comes twice. */
export declare function readFile(text: string, copy: Copy, game: Game): Pick<Copy, "state" | "ack"> & Pick<SaveFile, "grants">;
export declare function asSave(value: Json | undefined): Doc;
export {};
