// The shape of the save. game.toml names the same paths, which is how the server finds the items in it.

import { newName } from "./names.js";

/**
 * An item as the server minted it from a row of items.csv.
 * @typedef {object} Item
 * @property {string} uid
 * @property {string} id
 * @property {string} name
 * @property {string} lane weapon, armor, egg or creature
 * @property {number} tier
 * @property {string} grade
 * @property {{power: number, element: string}} attrs
 */

/** @typedef {Item & {weapon?: Item | null}} Creature */

/**
 * The hero has no uid, so the server does not count it as an item. game.toml has no slot for armor,
 * which therefore stays in the bag while it is worn.
 * @typedef {{id: "hero", weapon: Item | null, armorUid: string | null}} Hero
 */

/** @typedef {Hero | Creature} Member */

/**
 * @typedef {object} Save
 * @property {string} heroName
 * @property {number} maxFloor The highest floor cleared.
 * @property {number} playerXp
 * @property {Record<string, number>} classXp Wins with each class of weapon.
 * @property {{floor: number, room: number, potions: number, auto: boolean}} run
 * @property {Item[]} bag
 * @property {[Hero, ...Creature[]]} party
 * @property {Creature[]} souls Creatures that are not in the party.
 * @property {Record<string, string | number>} [tactics] How the party fights in the arena when nobody leads it.
 * @property {number} [lastLoss] The last lost banner that the player has been told of.
 * @property {string} [lastDuel] The last duel whose end they have been told of.
 */

export const NAME_LENGTH = 32;
export const PARTY_SIZE = 3;

/** @returns {Save} */
export function newSave() {
  return {
    heroName: newName(),
    maxFloor: 0,
    playerXp: 0,
    classXp: {},
    run: { floor: 1, room: 0, potions: 1, auto: false },
    bag: [],
    party: [{ id: "hero", weapon: null, armorUid: null }],
    souls: [],
  };
}

/** @param {Save} save */
export function companions(save) {
  const [, ...creatures] = save.party;
  return creatures;
}
