// What the screens draw from, beside the server's records in records.js. Only `save` is saved.

/** @import { Status } from "/sdk/grantlane.js" */
/** @import { Fight } from "./rules/fight.js" */
import { newSave } from "./rules/save.js";

/** @typedef {"waiting" | "fighting" | "walking" | "routed"} Phase */
/** @typedef {"off" | "armed" | "losing" | "lost" | "back" | "failed"} DemoStep */

export const game = {
  // The SDK replaces this object, so read `game.save` afresh after any `await`.
  save: newSave(),
  /** @type {Status} */
  status: { state: "saving", nearLimit: false },
  /** The server's clock less `performance.now()`. The device's wall clock may be wrong. */
  clockOffset: 0,

  /** @type {Phase} */
  phase: "waiting",
  /** @type {Fight | null} */
  fight: null,
  /** @type {DemoStep} The step that lose-save.js is at. */
  demo: "off",
};

export const screen = new EventTarget();

/** Call it after any change to `game`. The SDK needs no such call: it notices changes by itself. */
export function redraw() {
  screen.dispatchEvent(new Event("draw"));
}

/** Whether progress made now would be thrown away. */
export function isPaused() {
  return ["elsewhere", "conflict"].includes(game.status.state) || ["losing", "lost"].includes(game.demo);
}

/** @param {string} time One of the server's. */
export const secondsUntil = (time) => (Date.parse(time) - game.clockOffset - performance.now()) / 1000;
