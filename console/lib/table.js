// Tables, whole or a page at a time. At phone width each row becomes a block.

import { fill, h } from "./dom.js";
import { button, empty, failure } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/**
 * @template Row
 * @typedef {[title: string, cell: (row: Row) => Child, style?: "number" | "actions" | "wide"]} Column
 */
/**
 * @template Row
 * @typedef {(shown: Row[]) => Promise<{ rows: Row[], more: boolean }>} Source Gives what follows `shown`.
 */

export const PAGE = 50;

/** @template Row @param {Column<Row>[]} columns @param {Row[]} rows @param {Child} ifEmpty */
export function table(columns, rows, ifEmpty = "Nothing here.") {
  if (!rows.length) return empty(ifEmpty);
  const titles = columns.map(([title, , style]) =>
    h("th", { scope: "col", class: style }, h("span", { class: style === "actions" && "unseen" }, title)),
  );
  const body = h(
    "tbody",
    {},
    rows.map((row) => line(columns, row)),
  );
  return h("div", { class: "table" }, h("table", {}, h("thead", {}, h("tr", {}, titles)), body));
}

/**
 * A failure of the first page is thrown. That of a later one is shown under the rows, which stay.
 * @template Row @param {Column<Row>[]} columns @param {Source<Row>} source @param {Child} ifEmpty
 */
export async function pagedTable(columns, source, ifEmpty) {
  const first = await source([]);
  const shown = [...first.rows];
  const element = table(columns, shown, ifEmpty);
  const foot = h("div", { class: "more" });
  const next = button("Show more", showMore);

  async function showMore() {
    next.disabled = true;
    fill(foot, next);
    try {
      const { rows, more } = await source(shown);
      shown.push(...rows);
      element.querySelector("tbody")?.append(...rows.map((row) => line(columns, row)));
      if (!more) foot.remove();
    } catch (error) {
      fill(foot, failure(error, showMore));
    }
    next.disabled = false;
  }

  fill(foot, next);
  return h("div", {}, element, first.more && foot);
}

/** Pages of rows that are all at hand. @template Row @param {Row[]} all @returns {Source<Row>} */
export function inPages(all) {
  return async ({ length }) => ({ rows: all.slice(length, length + PAGE), more: all.length > length + PAGE });
}

/** @template Row @param {Column<Row>[]} columns @param {Row} row */
function line(columns, row) {
  const cells = columns.map(([title, cell, style]) =>
    h("td", { class: style, "data-label": title }, h("div", {}, cell(row))),
  );
  return h("tr", {}, cells);
}
