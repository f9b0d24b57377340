// The "lose my next save" button. It stages a crash between a drop and the save that would have held it.
// No real game needs this file.

/** @import { Grant, Status } from "/sdk/grantlane.js" */
/** @import { DemoStep } from "./game.js" */
/** @import { Item } from "./rules/save.js" */
import { game, redraw } from "./game.js";
import { h, pause } from "./ui/dom.js";
import { showLoot } from "./ui/effects.js";
import { button } from "./ui/parts.js";

/** Long enough to read each step. */
const STEP_MS = 3000;

let itemName = "";
let lostSeq = 0;

const STORY = {
  off: () => "Crash between a drop and its save, and see what becomes of the drop.",
  armed: () => "The party fights on until an item drops. The save that holds it will be lost.",
  losing: () => `You found: ${itemName}. But the save that holds it is not reaching the server…`,
  lost: () => `Crash! The game is back at its last stored save, and your ${itemName} is gone…`,
  back: () =>
    `Your ${itemName} is back, exactly once. The server offers each drop until a stored save confirms it.`,
  failed: () =>
    `The server cannot be reached just now. It keeps your ${itemName} until a stored save holds it.`,
};

/** @param {DemoStep} step */
function tell(step) {
  game.demo = step;
  redraw();
}

/** @type {typeof fetch} */
export async function leakyFetch(url, options) {
  const { pathname } = new URL(String(url), location.href);
  if (game.demo === "losing" && pathname === "/api/save" && options?.body) {
    throw new TypeError("This save was lost on purpose");
  }
  // Unhindered, the item would be back before anyone saw it go.
  if (game.demo === "lost" && pathname === "/api/grants/pending") await pause(STEP_MS);
  return fetch(url, options);
}

/**
 * @param {Grant} grant
 * @param {() => Promise<Status>} revert
 */
export async function followReward(grant, revert) {
  if (game.demo === "lost" && grant.seq === lostSeq) tell("back");
  if (game.demo !== "armed" || grant.items.length === 0) return;
  const item = /** @type {Item & Grant["items"][0]} */ (grant.items[0]);
  itemName = item.name;
  lostSeq = grant.seq;
  tell("losing");
  await pause(STEP_MS);
  tell("lost");
  showLoot(item, { note: "Lost with the save", lost: true });
  // This drops what is unsent and takes the stored save. The SDK then asks for pending grants, as it always does.
  await revert().finally(() => game.demo === "lost" && tell("failed"));
}

export function drawLoseSave() {
  const running = ["armed", "losing", "lost"].includes(game.demo);
  return [
    button("Lose my next save", () => tell(game.demo === "armed" ? "off" : "armed"), {
      "aria-pressed": String(running),
      disabled: running && game.demo !== "armed",
    }),
    h("p", { role: "status", class: game.demo !== "off" && "telling" }, STORY[game.demo]()),
  ];
}
