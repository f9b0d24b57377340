// The address after `#`: a path, and a query that holds a page's filters.

import { queryString } from "./api.js";

/** @import { Query } from "./api.js" */

export function currentRoute() {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { path: path.split("/").filter(Boolean), query: new URLSearchParams(query) };
}

/** This page, with these changes to its query. @param {Query} changes */
export function here(changes) {
  const { path, query } = currentRoute();
  return `#/${path.join("/")}${queryString({ ...Object.fromEntries(query), ...changes })}`;
}

/** @param {string} account @param {string} page @param {Query} query */
export function playerHref(account, page = "overview", query = {}) {
  return `#/players/${account}/${page}${queryString(query)}`;
}

/** @param {string} href */
export function go(href) {
  if (href === location.hash) refresh();
  else location.hash = href;
}

/** Reads the page's data again. */
export function refresh() {
  dispatchEvent(new Event("refresh"));
}

/** @param {() => unknown} show */
export function onRoute(show) {
  addEventListener("hashchange", show);
  addEventListener("refresh", show);
}
