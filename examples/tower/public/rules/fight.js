// One fight, a beat at a time. None of it is saved, so a fight costs the save only its outcome.

/** @import { Foe } from "./floors.js" */
/** @import { Save } from "./save.js" */
import { nextFoe } from "./floors.js";
import { PARTY_SIZE } from "./save.js";
import { attackOf, elementOf, healthOf } from "./stats.js";

/**
 * @typedef {object} Fight
 * @property {number} floor
 * @property {number} room
 * @property {Foe} foe
 * @property {number} foeHealth
 * @property {number} health
 * @property {number} fullHealth
 * @property {number} beat
 * @property {number} charge
 * @property {boolean} drunk
 */

/** @typedef {{by: number | "foe", damage: number, strong: boolean}} Blow `by` is a place in the party. */

export const BEAT_MS = 300;
/** The beats that the player's own strike takes to charge. */
export const FULL_CHARGE = 8;

/** @type {Record<string, string>} */
export const WEAK_TO = { ice: "fire", wind: "ice", fire: "wind" };

/**
 * @param {Save} save
 * @returns {Fight}
 */
export function startFight(save) {
  const foe = nextFoe(save);
  const health = healthOf(save);
  const { floor, room } = save.run;
  return {
    floor,
    room,
    foe,
    foeHealth: foe.health,
    health,
    fullHealth: health,
    beat: 0,
    charge: FULL_CHARGE,
    drunk: false,
  };
}

/** @param {Fight} fight */
export const isOver = (fight) => fight.health === 0 || fight.foeHealth === 0;

/**
 * In a round, each place in the party has a beat, and then the foe has one.
 * @param {Save} save
 * @param {Fight} fight
 * @returns {Blow | null}
 */
export function beat(save, fight) {
  const place = fight.beat++ % (PARTY_SIZE + 1);
  fight.charge = Math.min(FULL_CHARGE, fight.charge + 1);
  if (place < PARTY_SIZE)
    return place < save.party.length ? hit(save, fight, place, Math.random() < 0.1) : null;
  const damage = roll(fight.foe.attack);
  fight.health = Math.max(0, fight.health - damage);
  return { by: "foe", damage, strong: false };
}

/**
 * The extra blow that a player gets by tapping.
 * @param {Save} save
 * @param {Fight} fight
 */
export function strike(save, fight) {
  fight.charge = 0;
  return hit(save, fight, 0, true);
}

/**
 * Once in a fight, drink a potion if the next blow could end it, and say how much it healed.
 * @param {Save} save
 * @param {Fight} fight
 */
export function drinkIfNeeded(save, fight) {
  const inDanger = !isOver(fight) && fight.health <= fight.foe.attack * 1.2;
  if (!inDanger || fight.drunk || save.run.potions === 0) return 0;
  const healed = Math.min(Math.round(fight.fullHealth / 2), fight.fullHealth - fight.health);
  if (healed === 0) return 0;
  save.run.potions -= 1;
  fight.drunk = true;
  fight.health += healed;
  return healed;
}

/**
 * @param {Save} save
 * @param {Fight} fight
 * @param {number} place
 * @param {boolean} critical
 * @returns {Blow}
 */
function hit(save, fight, place, critical) {
  const member = save.party[place];
  const weakness = WEAK_TO[fight.foe.element] === elementOf(member);
  const damage = roll(attackOf(save, member) * (critical ? 1.5 : 1) * (weakness ? 1.5 : 1));
  fight.foeHealth = Math.max(0, fight.foeHealth - damage);
  return { by: place, damage, strong: critical || weakness };
}

/** @param {number} attack */
const roll = (attack) => Math.max(1, Math.round(attack * (0.85 + 0.3 * Math.random())));
