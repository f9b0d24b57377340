// Shows a fight that the server ran, a move at a time.

/** @import { Unit } from "/sdk/grantlane.js" */
/** @import { Move, SideName } from "../rules/arena.js" */
import { art } from "../art/index.js";
import { redraw } from "../game.js";
import { h, pause } from "./dom.js";
import { meter } from "./parts.js";

const MOVE_MS = 450;

/** @typedef {{attacker: Unit[], defender: Unit[], names: Record<SideName, string>, events: Move[], shown: number}} Bout */

/** @type {Record<string, string>} */
const VERBS = {
  attack: "strikes",
  ultimate: "unleashes its ultimate",
  buff: "rallies its team",
  debuff: "hexes the enemy",
};

/** @param {Bout} bout */
export async function play(bout) {
  redraw();
  while (bout.shown < bout.events.length) {
    await pause(MOVE_MS);
    bout.shown = Math.min(bout.shown + 1, bout.events.length);
    redraw();
  }
}

/** @param {Unit} unit */
export const unitArt = (unit) => art(unit.id ?? "hero");

/** @param {Bout} bout */
export function drawBout(bout) {
  const past = bout.events.slice(0, bout.shown);
  const last = past.at(-1);
  const deed = last && ` ${VERBS[last.move]}${last.damage ? ` for ${last.damage}` : ""}.`;
  const story = last && [`Turn ${last.turn}: `, h("bdi", {}, bout.names[last.side]), deed];
  const names = [bout.names.attacker, bout.names.defender].map((name) => h("b", {}, h("bdi", {}, name)));

  /** @param {SideName} side */
  function team(side) {
    const units = bout[side].map((unit, place) => {
      const hit = past.findLast((move) => move.side !== side && move.target === place);
      const health = hit?.health ?? unit.stats.health;
      const acts = last?.side === side && last.unit === place;
      return h(
        "div",
        { class: health === 0 ? "fallen" : acts && "acts" },
        unitArt(unit),
        meter(health / unit.stats.health),
        h("small", { class: "health" }, String(health)),
      );
    });
    return h("div", { class: `team ${side}` }, units);
  }
  return [
    h("div", { class: "bout" }, names, team("attacker"), team("defender")),
    h("small", { class: "story" }, story),
  ];
}
