// Every picture in the game, as a new SVG element.

/** @import { Item, Member } from "../rules/save.js" */
import { classOf } from "../rules/stats.js";
import { h } from "../ui/dom.js";
import { ALLIES } from "./allies.js";
import { draw } from "./draw.js";
import { FOES } from "./foes.js";
import { THINGS } from "./things.js";

const PICTURES = new Map(Object.entries({ ...ALLIES, ...FOES, ...THINGS }));

/**
 * A name with no picture, such as a new row of items.csv, gets the bag's.
 * @param {string} name
 * @param {string} [element]
 */
export const art = (name, element) => draw(PICTURES.get(name) ?? THINGS.bag, element);

/** @param {Item} item */
export function itemArt(item) {
  const svg = art({ weapon: classOf(item), creature: item.id }[item.lane] ?? item.lane, item.attrs.element);
  if (item.lane === "weapon") svg.classList.add("weapon");
  return svg;
}

/**
 * A member of any party, with its weapon in hand. It faces right, and is as wide as its container.
 * @param {Member} member
 */
export function fighterArt(member) {
  return h(
    "div",
    { class: "uid" in member ? "figure creature" : "figure" },
    member.weapon && itemArt(member.weapon),
    art(member.id),
  );
}
