/** The SDK holds the ack, and stamps it on each state that it reads, so a game cannot lose it. */
import type { Ack, Copy } from "../copy.js";
import { type Doc } from "../../json/value.js";
import type { Shape } from "../net/answers.js";
export declare function covers(ack: Ack | null, seq: number): boolean;
/** `open` lists every pending grant, if they were just fetched: nothing else below `through` can be waiting. */
export declare function acking(ack: Ack | null, applied: number[], open?: number[]): Ack | null;
export declare function ackIn(state: Doc, shape: Shape): Ack | null;
/** Leaves `state` as it is, and shares what the ack does not touch. */
export declare function stamped(state: Doc, { ack, shape }: Pick<Copy, "ack" | "shape">): Doc;
