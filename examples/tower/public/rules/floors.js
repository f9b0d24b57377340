// The tower, and how a party moves through it.

/** @import { Save } from "./save.js" */

/**
 * @typedef {object} Floor
 * @property {string} name
 * @property {number} seconds As in game.toml: the server credits no more than one win in this time.
 * @property {string} element
 * @property {number} hue Of its walls.
 * @property {string[]} foes The last one guards the stairs.
 * @property {number} health
 * @property {number} attack
 */

/** @typedef {{id: string, name: string, element: string, health: number, attack: number, guardian: boolean}} Foe */

/** @type {Floor[]} */
// prettier-ignore
export const FLOORS = [
  { name: "The Cellar",      seconds: 2,  element: "plain", hue: 255, health: 14,   attack: 3,  foes: ["slime", "bat", "slime"] },
  { name: "The Mossy Stair", seconds: 3,  element: "plain", hue: 150, health: 32,   attack: 5,  foes: ["shroom", "slime", "shroom"] },
  { name: "The Kitchens",    seconds: 4,  element: "fire",  hue: 18,  health: 60,   attack: 8,  foes: ["slime", "bat", "golem"] },
  { name: "The Crypt",       seconds: 5,  element: "plain", hue: 280, health: 95,   attack: 12, foes: ["skeleton", "ghost", "skeleton"] },
  { name: "The Cold Store",  seconds: 6,  element: "ice",   hue: 205, health: 150,  attack: 16, foes: ["slime", "ghost", "golem"] },
  { name: "The Library",     seconds: 7,  element: "wind",  hue: 170, health: 250,  attack: 21, foes: ["ghost", "shroom", "ghost"] },
  { name: "The Forge",       seconds: 8,  element: "fire",  hue: 355, health: 350,  attack: 26, foes: ["skeleton", "slime", "golem"] },
  { name: "The Frozen Hall", seconds: 9,  element: "ice",   hue: 220, health: 480,  attack: 32, foes: ["golem", "ghost", "skeleton"] },
  { name: "The Belfry",      seconds: 10, element: "wind",  hue: 190, health: 680,  attack: 38, foes: ["bat", "skeleton", "bat"] },
  { name: "The Summit",      seconds: 20, element: "plain", hue: 265, health: 1400, attack: 25, foes: ["warlock"] },
];

/** @type {Record<string, string>} */
const PREFIXES = { fire: "Cinder ", ice: "Frost ", wind: "Gale " };

/** @param {Save} save */
export const floorOf = (save) => FLOORS[save.run.floor - 1];

/** @param {Save} save */
export const highestOpen = (save) => Math.min(save.maxFloor + 1, FLOORS.length);

/**
 * @param {Save} save
 * @returns {Foe}
 */
export function nextFoe(save) {
  const { foes, element, health, attack } = floorOf(save);
  const id = foes[save.run.room];
  const guardian = save.run.room === foes.length - 1;
  return {
    id,
    name: `${guardian ? "Elder " : ""}${PREFIXES[element] ?? ""}${id[0].toUpperCase()}${id.slice(1)}`,
    element,
    guardian,
    health: Math.round(health * (guardian ? 1.7 : 1)),
    attack: Math.round(attack * (guardian ? 1.2 : 1)),
  };
}

/**
 * @param {Save} save
 * @param {number} floor
 */
export function goTo(save, floor) {
  save.run.floor = floor;
  save.run.room = 0;
}

/**
 * Move on after a fight. A party that loses to a guardian starts the floor again, and one that loses
 * sooner goes down a floor.
 * @param {Save} save
 * @param {boolean} won
 */
export function advance(save, won) {
  const { floor } = save.run;
  const { guardian } = nextFoe(save);
  if (!won) {
    goTo(save, guardian && save.run.room > 0 ? floor : Math.max(1, floor - 1));
  } else if (guardian) {
    save.maxFloor = Math.max(save.maxFloor, floor);
    goTo(save, Math.min(floor + 1, FLOORS.length));
  } else {
    save.run.room += 1;
  }
}
