// The heroes that this device can go back to with one tap.

/** @typedef {{name: string, way: import("/sdk/grantlane.js").WayBack}} Hero */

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

/** @param {Hero} hero */
export const remember = (hero) =>
  localStorage.setItem(KEY, JSON.stringify([hero, ...allBut(hero.way.accountId)]));

/** @param {string} accountId */
export const forget = (accountId) => localStorage.setItem(KEY, JSON.stringify(allBut(accountId)));
