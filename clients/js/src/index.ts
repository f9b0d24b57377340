import type { Lane } from "./api/lane.js";
import { type Options, connectFrom } from "./browser/connect.js";
import type { State } from "./machine/types.js";

export * from "./exports.js";

/** Loads the save into the game, online or not, and from then on keeps it saved. */
export function connect<S extends State>(options: Options<S>): Promise<Lane<S>> {
  return connectFrom(import.meta.url, options);
}
