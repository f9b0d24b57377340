import { call } from "../lib/api.js";
import { chart, sum } from "../lib/chart.js";
import { switchFilter } from "../lib/controls.js";
import { bytes, count, short } from "../lib/format.js";
import { table } from "../lib/table.js";
import { card, code, share, stats } from "../lib/widgets.js";

/** @import { Period } from "../lib/chart.js" */
/**
 * @typedef {{ route: string, requests: number, refused: number, rows: number, bytes: number }} Totals
 * @typedef {{ routes: (Totals & { seconds: number })[], tables: Record<string, { rows: number, bytes: number }> }} Report
 */

/** @type {[string, string][]} */
const PERIODS = [
  ["24", "24 hours"],
  ["168", "7 days"],
  ["720", "30 days"],
  ["2160", "90 days"],
];
const UNITS = {
  bytes: { title: "Bytes", spell: bytes, tick: bytes },
  rows: { title: "Rows", spell: count, tick: short },
  requests: { title: "Requests", spell: count, tick: short },
  refused: { title: "Refusals", spell: count, tick: short },
};
const MEASURES = /** @type {(keyof typeof UNITS)[]} */ (Object.keys(UNITS));

/** @param {{ query: URLSearchParams }} context */
export default async function ({ query }) {
  const hours = query.get("hours") ?? "24";
  const measure = MEASURES.find((each) => each === query.get("measure")) ?? "bytes";
  /** @type {[Report, Period & { points: (Totals & { at: string })[] }]} */
  const [report, series] = await Promise.all([call("usage", { hours }), call("usage/series", { hours })]);
  const { spell, title } = UNITS[measure];
  const total = (/** @type {keyof typeof UNITS} */ name) => sum(report.routes.map((route) => route[name]));
  const routes = report.routes.toSorted((a, b) => b[measure] - a[measure]);
  const tables = Object.entries(report.tables).sort(([, a], [, b]) => b.bytes - a.bytes);
  const points = series.points.map((point) => ({ at: point.at, name: point.route, value: point[measure] }));
  const measures = switchFilter(
    "Measure",
    "measure",
    MEASURES.map((each) => [each, UNITS[each].title]),
    measure,
  );
  return [
    stats([
      ["Bytes written", bytes(total("bytes"))],
      ["Rows written", count(total("rows"))],
      ["Requests", count(total("requests"))],
      ["Refused", count(total("refused"))],
    ]),
    card(
      "Over time",
      {
        about: "Bytes are those sent to the database, once compressed.",
        tools: [measures, switchFilter("Period", "hours", PERIODS, hours)],
      },
      chart(series, points, UNITS[measure], "None in this period."),
    ),
    card(
      "By route",
      {},
      table(
        [
          ["Route", (route) => code(route.route)],
          [title, (route) => share(route[measure], routes[0][measure], spell(route[measure])), "wide"],
          ["Requests", (route) => count(route.requests), "number"],
          ["Bytes each", (route) => each(route.bytes, route, bytes), "number"],
          ["Rows each", (route) => each(route.rows, route, count), "number"],
          ["Mean time", (route) => each(route.seconds * 1000, route, (ms) => `${count(ms)} ms`), "number"],
        ],
        routes,
        "None in this period.",
      ),
    ),
    card(
      "By table",
      {},
      table(
        [
          ["Table", ([name]) => code(name)],
          ["Bytes", ([, written]) => share(written.bytes, tables[0][1].bytes, bytes(written.bytes)), "wide"],
          ["Rows", ([, written]) => count(written.rows), "number"],
        ],
        tables,
        "Nothing was written in this period.",
      ),
    ),
  ];
}

/** @param {number} amount @param {Totals} route @param {(mean: number) => string} spell */
function each(amount, { requests }, spell) {
  return requests ? spell(amount / requests) : "—";
}
