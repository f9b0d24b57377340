// The game's loop: fight, take the outcome, walk to the next room.

/** @import { Phase } from "./game.js" */
/** @import { Fight } from "./rules/fight.js" */
import { game, isPaused, redraw } from "./game.js";
import { lane } from "./lane.js";
import { refresh } from "./records.js";
import { beat, BEAT_MS, drinkIfNeeded, FULL_CHARGE, isOver, startFight, strike } from "./rules/fight.js";
import { advance, floorOf, FLOORS } from "./rules/floors.js";
import { learn, levelOf } from "./rules/stats.js";
import { pause } from "./ui/dom.js";
import { showBanner, showBlow, showNumber } from "./ui/effects.js";
import { complain, tellUncredited } from "./ui/toasts.js";

const WALK_MS = 1300;
/** For a foe to come in, or to fall. */
const BOW_MS = 300;

/** Start a fight, if autoplay wants one. */
export function autoplay() {
  if (game.save.run.auto || game.demo === "armed") void playRoom();
}

export const canStrike = () =>
  !isPaused() && game.fight !== null && !isOver(game.fight) && game.fight.charge === FULL_CHARGE;

export function strikeNow() {
  if (game.fight && canStrike()) showBlow(strike(game.save, game.fight));
  redraw();
}

export async function playRoom() {
  if (game.phase !== "waiting" || isPaused()) return;
  // The server credits one win in each `seconds`, so a party that is quicker walks for longer.
  const paced = pause(floorOf(game.save).seconds * 1000);
  const fight = (game.fight = startFight(game.save));
  enter("fighting");
  if (await fightOut(fight)) {
    const won = fight.health > 0;
    settle(won);
    if (won && fight.foe.guardian) reportStars(Math.ceil((5 * fight.health) / fight.fullHealth));
    await pause(BOW_MS);
    enter(won ? "walking" : "routed");
    await Promise.all([pause(WALK_MS), won && paced]);
  }
  game.fight = null;
  enter("waiting");
  autoplay();
}

/** @param {Phase} phase */
function enter(phase) {
  game.phase = phase;
  redraw();
}

/**
 * False if the fight was broken off: the player chose another floor, or another save was loaded.
 * @param {Fight} fight
 */
async function fightOut(fight) {
  const { floor, room } = fight;
  await pause(BOW_MS);
  do {
    await pause(BEAT_MS);
    if (isPaused() || game.save.run.floor !== floor || game.save.run.room !== room) return false;
    const blow = isOver(fight) ? null : beat(game.save, fight);
    if (blow) showBlow(blow);
    const healed = drinkIfNeeded(game.save, fight);
    if (healed) showNumber(`+${healed}`, "healed", 30);
    redraw();
  } while (!isOver(fight));
  return true;
}

/** @param {boolean} won */
function settle(won) {
  const { save } = game;
  const before = { floor: save.run.floor, maxFloor: save.maxFloor, level: levelOf(save) };
  if (won) learn(save);
  advance(save, won);
  const record = save.maxFloor > before.maxFloor;
  if (won) void reportWin(before.floor, record);

  if (!won) showBanner("Driven back!");
  else if (record)
    showBanner(save.maxFloor === FLOORS.length ? "The tower is yours!" : `Floor ${save.maxFloor} cleared!`);
  else if (levelOf(save) > before.level) showBanner(`Level ${levelOf(save)}!`);
}

/**
 * Tell the server of a win. It rolls the drop, which comes back through the hooks in lane.js.
 * Nobody waits for this: offline, the SDK keeps the battle, and the climb goes on.
 * @param {number} floor
 * @param {boolean} record Whether the win raised `maxFloor`, which opens offers and rewards.
 */
async function reportWin(floor, record) {
  try {
    tellUncredited(await lane.battle(`floor-${floor}`));
    if (record) await refresh();
  } catch (error) {
    complain(error);
  }
}

/** @param {number} stars From 1 to 5. This board takes the client's word; the others score by themselves. */
function reportStars(stars) {
  lane.boards.submit("stars", stars).catch(complain);
}
