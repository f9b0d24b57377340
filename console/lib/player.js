// What every page about one player is given.

import { call } from "./api.js";
import { playerHref } from "./route.js";

/** @import { Query } from "./api.js" */
/** @import { Raw } from "./json.js" */
/**
 * @typedef {{ realm: string, ver: number, generation: number, saved_at: string | null, bytes: number }} Realm
 * @typedef {{ realm: string, ver: number, saved_at: string | null, summary: Raw }} FoundRealm
 * @typedef {{ account_id: string, created_at: string, realms: FoundRealm[] }} Found
 * @typedef {object} Overview
 * @property {string} account_id
 * @property {string} created_at
 * @property {{ kind: string, created_at: string }[]} logins
 * @property {{ reason: string, until: string | null } | null} ban
 * @property {Realm[]} realms
 * @property {Record<string, number>} balances
 * @property {number} save_bytes
 * @typedef {Awaited<ReturnType<typeof loadPlayer>>} Player
 */

/** With no realm, it is `main`, or else the first that the account has. @param {string} account @param {string | null} realm */
export async function loadPlayer(account, realm) {
  /** @type {{ players: Found[] }} */
  const { players } = await call("find", {}, { by: "account", value: account });
  const summaries = new Map(players[0]?.realms.map((each) => [each.realm, each.summary]));
  realm ||= summaries.has("main") ? "main" : ([...summaries.keys()][0] ?? "main");
  const target = { account, realm };
  return {
    ...(await overviewOf(target)),
    /** The query of a door about this realm. */
    target,
    summaries,
    name: nameIn(summaries.get(realm)) ?? `Player ${account.slice(0, 8)}`,
    /** @param {string} page @param {Query} query */
    href: (page, query = {}) => playerHref(account, page, { realm, ...query }),
  };
}

/** @param {Query} target @returns {Promise<Overview>} */
export function overviewOf(target) {
  return call("player", target);
}

/** A game names no field as the player's name, so the first string of its summary stands in. @param {Raw} [summary] */
export function nameIn(summary) {
  const value = summary?.entries().find(([, each]) => each.text[0] === '"' && String(each).trim())?.[1];
  return value && [...String(value)].slice(0, 80).join("");
}
