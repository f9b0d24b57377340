// Of everybody, or of one account, which need not exist any more.

import { call } from "../lib/api.js";
import { textFilter } from "../lib/controls.js";
import { PAGE, pagedTable } from "../lib/table.js";
import { accountLink, card, code, failure, fields, muted, time, twoLines } from "../lib/widgets.js";

/** @import { Raw } from "../lib/json.js" */
/** @import { Player } from "../lib/player.js" */
/** @import { Column, Source } from "../lib/table.js" */
/**
 * @typedef {{ id: number, at: string, actor: string, address: string, door: string, account_id: string | null,
 *   realm: string | null, content: Raw }} Entry
 */

/** @type {Column<Entry>[]} */
const COLUMNS = [
  ["When (UTC)", (entry) => time(entry.at)],
  ["Key", (entry) => twoLines(entry.actor, entry.address)],
  ["Action", (entry) => code(entry.door.replace("POST /api/ops/", ""))],
  [
    "Player",
    ({ account_id, realm }) => (account_id ? twoLines(accountLink(account_id, realm), realm) : muted("—")),
  ],
  ["Request", (entry) => fields(entry.content), "wide"],
];

/** @param {{ query: URLSearchParams, player?: Player }} context */
export default async function ({ query, player }) {
  const account = player?.account_id ?? query.get("account");
  /** @type {Source<Entry>} */
  async function source(shown) {
    /** @type {{ entries: Entry[], more: boolean }} */
    const { entries, more } = await call("audit", { account, before: shown.at(-1)?.id, limit: PAGE });
    return { rows: entries, more };
  }
  return card(
    "Writes by support",
    {
      about: "Reads, refusals and replays leave no row.",
      tools: !player && textFilter("Account id", "account", account),
    },
    await pagedTable(COLUMNS, source, "Support has changed nothing yet.").catch(failure),
  );
}
