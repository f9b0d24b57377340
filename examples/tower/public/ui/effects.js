// Things that show for a moment and go: blows, banners and loot.

/** @import { Blow } from "../rules/fight.js" */
/** @import { Item } from "../rules/save.js" */
import { itemArt } from "../art/index.js";
import { byId, h } from "./dom.js";
import { amount, describe, tile } from "./parts.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {HTMLElement} element
 * @param {number} ms
 */
function flash(element, ms) {
  byId("effects").append(element);
  setTimeout(() => element.remove(), ms);
}

/**
 * @param {Element | null | undefined} element
 * @param {PropertyIndexedKeyframes} frames
 */
function move(element, frames) {
  if (!calm.matches) element?.animate(frames, { duration: 300, easing: "ease-out" });
}

/** @param {Blow} blow */
export function showBlow({ by, damage, strong }) {
  const [allies, foe] = [byId("allies"), byId("foe").firstElementChild];
  const [striker, target] = by === "foe" ? [foe, allies] : [allies.children[by], foe];
  move(striker, { translate: ["0", "13cqw -2cqw", "0"] });
  move(striker?.querySelector(".weapon"), { rotate: ["-30deg", "100deg", "28deg"] });
  move(target, { translate: ["0", "0", "-2cqw", "0"], filter: ["none", "none", "brightness(1.6)", "none"] });
  if (by === "foe") showNumber(`−${damage}`, "hurt", 42);
  else showNumber(String(damage), strong ? "strong" : "", 76);
}

/**
 * @param {string} text
 * @param {"hurt" | "healed" | "strong" | ""} kind
 * @param {number} left As a percentage of the stage.
 */
export function showNumber(text, kind, left) {
  flash(h("div", { class: `number ${kind}`, style: `left: ${left - 7 + 14 * Math.random()}%` }, text), 900);
}

/** @param {string} text */
export function showBanner(text) {
  byId("effects").querySelector(".banner")?.remove();
  flash(h("div", { class: "banner" }, text), 1800);
}

/** @param {number} gold */
export const showGold = (gold) => flash(h("div", { class: "coins" }, amount("gold", gold, "+")), 1500);

/**
 * @param {Item} item
 * @param {{note?: string, lost?: boolean}} [how]
 */
export function showLoot(item, { note = describe(item), lost = false } = {}) {
  byId("effects").querySelector(".loot")?.remove();
  const words = h("div", {}, item.name, h("small", {}, note));
  flash(
    h("div", { class: `loot ${lost ? "lost" : item.grade}` }, tile(itemArt(item), item.grade), words),
    3000,
  );
}
