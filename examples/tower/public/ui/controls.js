// What is under the stage: the buttons, the floors and a hint.

import { autoplay, canStrike, playRoom, strikeNow } from "../climb.js";
import { game, isPaused, redraw } from "../game.js";
import { FLOORS, goTo, highestOpen } from "../rules/floors.js";
import { hasUpgrade } from "../tabs/bag.js";
import { isOwnTurn } from "../tabs/duel.js";
import { eggs } from "../tabs/eggs.js";
import { hasReward } from "../tabs/shop.js";
import { h } from "./dom.js";
import { button } from "./parts.js";

export function drawControls() {
  return [
    mainButton(),
    button("Autoplay", toggleAutoplay, { "aria-pressed": String(game.save.run.auto), disabled: isPaused() }),
    h(
      "div",
      { class: "floors", role: "group", "aria-label": "Floors", "data-rapid": true },
      FLOORS.map(floorButton),
    ),
    h("p", { class: "hint" }, hint()),
  ];
}

function mainButton() {
  // A disabled button would lose the keyboard's focus between two strikes.
  const waiting = game.phase === "waiting";
  const props = {
    class: "primary",
    "data-rapid": true,
    "aria-disabled": String(waiting ? isPaused() : !canStrike()),
  };
  return waiting ? button("Fight", playRoom, props) : button("Strike!", strikeNow, props);
}

function toggleAutoplay() {
  game.save.run.auto = !game.save.run.auto;
  autoplay();
  redraw();
}

/**
 * @param {{name: string, hue: number}} floor
 * @param {number} index
 */
function floorButton({ name, hue }, index) {
  const floor = index + 1;
  const choose = () => {
    if (floor !== game.save.run.floor) goTo(game.save, floor);
    redraw();
  };
  return button(String(floor), choose, {
    class: floor <= game.save.maxFloor && "cleared",
    style: `--hue: ${hue}`,
    title: name,
    "aria-current": floor === game.save.run.floor && "step",
    disabled: floor > highestOpen(game.save) || isPaused(),
  });
}

function hint() {
  const { save } = game;
  if (game.status.state === "elsewhere") return "This game is open somewhere else.";
  if (game.status.state === "offline" && !isPaused()) return "Offline. Drops will arrive when you are back.";
  if (isOwnTurn()) return "It is your turn in the duel, and the clock is running.";
  if (save.playerXp === 0) return "Ten floors, and a warlock at the top. Fight!";
  if (hasUpgrade()) return "There is better gear in your bag.";
  if (eggs().length > 0) return "An egg is ready to hatch.";
  if (!save.run.auto && save.maxFloor < 2) return "Turn on autoplay, and the party climbs by itself.";
  if (hasReward()) return "A reward is waiting in the shop.";
  if (save.party.length === 1) return "Buy an egg, and its creature will fight for you.";
  return save.maxFloor === FLOORS.length
    ? "The tower is yours. The warlock still drops loot."
    : "Strike for an extra blow.";
}
