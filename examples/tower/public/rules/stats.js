// How strong a party is.

/** @import { Item, Member, Save } from "./save.js" */
import { companions } from "./save.js";

const XP_STEP = 8;
/** For each point of the armor's power. */
export const ARMOR_HEALTH = 4;

/** @type {Record<string, string>} */
const CLASSES = {
  "oak-club": "club",
  "hunters-bow": "bow",
  "ember-dagger": "dagger",
  "frost-spear": "spear",
  "storm-hammer": "hammer",
  "steel-halberd": "axe",
  "cinder-axe": "axe",
};

/** @param {{id: string}} weapon */
export const classOf = (weapon) => CLASSES[weapon.id] ?? "sword";

/** @param {Item | null | undefined} item */
export const powerOf = (item) => item?.attrs.power ?? 0;

/** @param {Save} save */
export const armorOf = (save) => save.bag.find((item) => item.uid === save.party[0].armorUid);

/** @param {Save} save */
export const levelOf = (save) => 1 + Math.floor(Math.sqrt(save.playerXp / XP_STEP));

/**
 * How far the hero is toward the next level, from 0 to 1.
 * @param {Save} save
 */
export function levelProgress(save) {
  const level = levelOf(save);
  const [from, to] = [XP_STEP * (level - 1) ** 2, XP_STEP * level ** 2];
  return (save.playerXp - from) / (to - from);
}

/**
 * What practice with the class of the hero's weapon adds to each blow.
 * @param {Save} save
 */
export function masteryOf(save) {
  const { weapon } = save.party[0];
  return weapon ? Math.floor(Math.sqrt(save.classXp[classOf(weapon)] ?? 0)) : 0;
}

/**
 * @param {Save} save
 * @param {Member} member
 */
export function attackOf(save, member) {
  return "uid" in member
    ? powerOf(member) + Math.ceil(powerOf(member.weapon) / 2)
    : 4 + 2 * levelOf(save) + masteryOf(save) + powerOf(member.weapon);
}

/**
 * A weapon's element wins over that of whoever holds it.
 * @param {Member} member
 */
export function elementOf(member) {
  const own = "uid" in member ? member.attrs.element : "plain";
  const weapon = member.weapon?.attrs.element ?? "plain";
  return weapon === "plain" ? own : weapon;
}

/**
 * The party shares one pool of health.
 * @param {Save} save
 */
export function healthOf(save) {
  const creatures = companions(save).reduce((sum, creature) => sum + powerOf(creature), 0);
  return 24 + 6 * levelOf(save) + ARMOR_HEALTH * powerOf(armorOf(save)) + 2 * creatures;
}

/**
 * Earn the experience of a win on the present floor.
 * @param {Save} save
 */
export function learn(save) {
  const { weapon } = save.party[0];
  save.playerXp += 3 + save.run.floor ** 2;
  if (weapon) save.classXp[classOf(weapon)] = (save.classXp[classOf(weapon)] ?? 0) + 1;
}
