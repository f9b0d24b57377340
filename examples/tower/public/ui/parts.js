// Small pieces that the screens share.

/** @import { Player } from "/sdk/grantlane.js" */
/** @import { Item } from "../rules/save.js" */
/** @import { Child, Props } from "./dom.js" */
import { art, itemArt } from "../art/index.js";
import { secondsUntil } from "../game.js";
import { ARMOR_HEALTH } from "../rules/stats.js";
import { h } from "./dom.js";

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export const button = (label, onclick, props) => h("button", { type: "button", onclick, ...props }, label);

/**
 * @param {string} title
 * @param {Child[]} actions
 */
export const heading = (title, ...actions) => h("div", { class: "heading" }, h("h2", {}, title), actions);

/** @param {string} text */
export const empty = (text) => h("p", { class: "empty" }, text);

/**
 * @param {Element} picture
 * @param {string} [grade]
 */
export const tile = (picture, grade = "") => h("div", { class: `tile ${grade}` }, picture);

/**
 * @param {{key: string, picture: Element, grade?: string, title: string, note: Child | Child[]}} about
 * @param {Child[]} actions
 */
export function card({ key, picture, grade, title, note }, ...actions) {
  return h(
    "div",
    { class: "card", role: "group", "aria-label": title, "data-key": key },
    tile(picture, grade),
    h("div", { class: "words" }, h("b", {}, title), h("small", {}, note)),
    actions,
  );
}

/**
 * @param {Item} item
 * @param {Child[]} actions
 */
export function itemCard(item, ...actions) {
  const { uid: key, grade, name: title } = item;
  return card({ key, picture: itemArt(item), grade, title, note: describe(item) }, ...actions);
}

/** @param {Item} item */
export function describe({ lane, tier, grade, attrs: { power, element } }) {
  if (lane === "egg") return `Tier ${tier} egg`;
  if (lane === "armor") return `+${ARMOR_HEALTH * power} health · ${grade}`;
  return [`${power} attack`, element !== "plain" && element, grade].filter(Boolean).join(" · ");
}

/**
 * @param {string} name A currency, or "potions".
 * @param {number | null} count Null if it is not known.
 */
export function amount(name, count, sign = "") {
  const text = count === null ? "?" : sign + count.toLocaleString("en");
  const label = `${count === null ? "unknown" : text} ${name}`;
  return h("span", { class: "amount", role: "img", "aria-label": label }, art(name), text);
}

/**
 * @param {number} count
 * @param {string} one
 */
export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {number} change Of a rating. */
export const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(change)}`;

/** @param {number} share From 0 to 1. */
export const meter = (share) => h("div", { class: "meter" }, h("div", { style: `width: ${100 * share}%` }));

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 2 * 86_400) return `${Math.round(seconds / 86_400)} days`;
  if (seconds >= 3600) return `${Math.round(seconds / 3600)} h`;
  return seconds > 90 ? `${Math.round(seconds / 60)} min` : `${Math.max(Math.ceil(seconds), 0)} s`;
}

/** @param {string} time One of the server's. */
export const ago = (time) => (secondsUntil(time) > -60 ? "just now" : `${duration(-secondsUntil(time))} ago`);

/** @param {Player | null} player */
export const nameOf = (player) => player?.name ?? "A stranger";

/** @type {Record<string, string>} */
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };

/** @param {number} rank */
export const ordinal = (rank) =>
  rank.toLocaleString("en") + ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)];
