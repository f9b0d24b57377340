// Moving items about the save. An item is moved and never copied, since the server counts every uid.

/** @import { Creature, Item, Member, Save } from "./save.js" */
import { companions, PARTY_SIZE } from "./save.js";
import { armorOf, powerOf } from "./stats.js";

/** @param {Save} save */
export const allItems = (save) => [
  ...save.bag,
  ...save.souls,
  ...companions(save),
  ...save.party.flatMap(({ weapon }) => weapon ?? []),
];

/**
 * Where a new item goes.
 * @param {Save} save
 * @param {Item} item
 */
export function stow(save, item) {
  if (item.lane !== "creature") save.bag.push(item);
  else if (save.party.length < PARTY_SIZE) save.party.push(item);
  else save.souls.push(item);
}

/**
 * Hand a member a weapon from the bag, or none. The old one goes into the bag.
 * @param {Save} save
 * @param {Member} member
 * @param {Item | null} weapon
 */
export function wield(save, member, weapon) {
  save.bag = save.bag.filter((item) => item.uid !== weapon?.uid);
  if (member.weapon) save.bag.push(member.weapon);
  member.weapon = weapon;
}

/**
 * Put on an item from the bag. A weapon goes to the first member who has a weaker one, or else to the hero.
 * @param {Save} save
 * @param {Item} item
 */
export function equip(save, item) {
  if (item.lane === "armor") save.party[0].armorUid = item.uid;
  else wield(save, takerOf(save, item) ?? save.party[0], item);
}

/**
 * @param {Save} save
 * @param {Item} weapon
 */
const takerOf = (save, weapon) => save.party.find((member) => powerOf(member.weapon) < powerOf(weapon));

/**
 * @param {Save} save
 * @param {Item} item
 */
export function isUpgrade(save, item) {
  if (item.lane === "armor") return powerOf(item) > powerOf(armorOf(save));
  return item.lane === "weapon" && takerOf(save, item) !== undefined;
}

/**
 * @param {Save} save
 * @param {Set<string>} leaving The uids of items that nobody may use.
 */
export function equipBest(save, leaving) {
  const best = strongestFirst(save.bag).find((item) => !leaving.has(item.uid) && isUpgrade(save, item));
  if (!best) return;
  equip(save, best);
  // The weapon that it replaced may be an upgrade for someone else.
  equipBest(save, leaving);
}

/**
 * Whether gear is neither worn, nor better than what is, nor too precious to break up in bulk.
 * @param {Save} save
 * @param {Item} item
 */
export function isSpare(save, item) {
  return item.grade !== "epic" && item.uid !== save.party[0].armorUid && !isUpgrade(save, item);
}

/**
 * @template {Item} T
 * @param {T[]} items
 */
export const strongestFirst = (items) => items.toSorted((a, b) => powerOf(b) - powerOf(a));

/**
 * A resting creature holds no weapon, since game.toml has slots only in the party.
 * @param {Save} save
 * @param {Creature} creature
 */
export function rest(save, creature) {
  wield(save, creature, null);
  save.party.splice(save.party.indexOf(creature), 1);
  save.souls.push(creature);
}

/**
 * In a full party, the weakest creature makes room and hands over its weapon.
 * @param {Save} save
 * @param {Creature} creature
 */
export function enlist(save, creature) {
  const leaver = save.party.length === PARTY_SIZE ? strongestFirst(companions(save)).at(-1) : undefined;
  const weapon = leaver?.weapon ?? null;
  if (leaver) rest(save, leaver);
  save.souls = save.souls.filter((soul) => soul !== creature);
  save.party.push(creature);
  wield(save, creature, weapon);
}

/**
 * @param {Save} save
 * @param {Creature} soul
 */
export function wouldHelp(save, soul) {
  return save.party.length < PARTY_SIZE || companions(save).some((each) => powerOf(each) < powerOf(soul));
}
