// The heroes that this device can go back to with one tap.

/** @typedef {{name: string, way: import("/sdk/grantlane.js").WayBack}} Hero */

import { lane } from "./lane.js";

const KEY = "tower heroes";

/** @returns {Hero[]} */
export function remembered() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "[]");
  } catch {
    return []; // the browser allows no storage
  }
}

/** @param {string} accountId */
const allBut = (accountId) => remembered().filter(({ way }) => way.accountId !== accountId);

/**
 * False if the browser allows no storage.
 * @param {Hero[]} heroes
 */
function store(heroes) {
  try {
    localStorage.setItem(KEY, JSON.stringify(heroes));
    return true;
  } catch {
    return false;
  }
}

/** @param {Hero} hero */
export const remember = (hero) => store([hero, ...allBut(hero.way.accountId)]);

/** @param {Hero["way"]} way */
export function forget(way) {
  store(allBut(way.accountId));
  return lane.account.forget(way);
}
