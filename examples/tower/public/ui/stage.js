// The room, the fighters and their health.

import { art, fighterArt } from "../art/index.js";
import { game } from "../game.js";
import { startFight, WEAK_TO } from "../rules/fight.js";
import { FLOORS } from "../rules/floors.js";
import { byId, h, show } from "./dom.js";
import { meter } from "./parts.js";

export function showStage() {
  const { save, phase } = game;
  // Between fights, the stage shows the one that is next.
  const { floor, room, foe, foeHealth, health, fullHealth } = game.fight ?? startFight(save);
  const { name, hue, foes } = FLOORS[floor - 1];
  const stage = byId("stage");
  stage.className = floor === FLOORS.length ? `${phase} summit` : phase;
  stage.style.setProperty("--hue", String(hue));

  const done = room + (foeHealth === 0 ? 1 : 0);
  const rooms = foes.map((_, index) => h("i", { class: index < done && "done" }));
  const weakness = WEAK_TO[foe.element];
  show(byId("bars"), [
    h(
      "p",
      { class: "place" },
      h("span", {}, `Floor ${floor} · ${name}`),
      h("span", { class: "rooms" }, rooms),
    ),
    bar("party", "Your party", health, fullHealth),
    bar("enemy", foe.name, foeHealth, foe.health, weakness),
  ]);
  show(
    byId("allies"),
    save.party.map((member) => h("div", {}, fighterArt(member))),
  );
  const classes = `${foe.guardian ? "guardian" : ""} ${foeHealth === 0 ? "beaten" : ""}`;
  const key = `${floor}-${room}`;
  show(byId("foe"), [
    h("div", { class: classes, "data-key": key }, h("div", { class: "figure" }, art(foe.id, foe.element))),
  ]);
}

/**
 * @param {string} side
 * @param {string} name
 * @param {number} health
 * @param {number} full
 * @param {string} [weakness]
 */
function bar(side, name, health, full, weakness) {
  const words = h("p", {}, h("span", {}, name), h("span", {}, String(health)));
  const note = weakness && h("div", { class: `weakness ${weakness}` }, `weak to ${weakness}`);
  return h("div", { class: side }, meter(health / full), words, note);
}
