import { call } from "../lib/api.js";
import { selectFilter, textFilter } from "../lib/controls.js";
import { PAGE, pagedTable } from "../lib/table.js";
import { card, empty, failure, playerCell, time } from "../lib/widgets.js";

/** @import { Source } from "../lib/table.js" */
/** @typedef {{ kind: string, ascending: boolean, span: string, ends_at: string | null }} Board */
/** @typedef {{ rank: number, account_id: string, name: string | null, score: string, at: string }} Entry */

/** @param {{ query: URLSearchParams }} context */
export default async function ({ query }) {
  /** @type {{ boards: Record<string, Board> }} */
  const { boards } = await call("boards");
  const names = Object.keys(boards);
  const board = names.find((name) => name === query.get("board")) ?? names[0];
  if (!board) return card("Boards", {}, empty("game.toml declares no boards."));
  const { kind, ascending, span, ends_at } = boards[board];
  const period = span === "all" ? null : query.get("period");
  /** @type {string | null} */
  let cursor = null;
  /** @type {Source<Entry>} */
  async function source() {
    /** @type {{ entries: Entry[], next: string | null }} */
    const page = await call("board", { board, period, cursor, limit: PAGE });
    cursor = page.next;
    return { rows: page.entries, more: cursor !== null };
  }
  return card(
    board,
    {
      about: [
        `Kind ${kind}, ${ascending ? "lowest" : "highest"} first. `,
        ends_at ? [`The present ${span} ends at `, time(ends_at), " UTC."] : "For all time.",
      ],
      tools: [
        selectFilter(
          "Board",
          "board",
          names.map((name) => [name, name]),
          board,
        ),
        span !== "all" && textFilter("Day (YYYY-MM-DD)", "period", period),
      ],
    },
    await pagedTable(
      [
        ["Rank", (entry) => entry.rank, "number"],
        ["Player", playerCell, "wide"],
        ["Score", (entry) => entry.score, "number"],
        ["Last moved (UTC)", (entry) => time(entry.at)],
      ],
      source,
      "Nobody has scored in this period.",
    ).catch(failure),
  );
}
