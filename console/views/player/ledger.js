import { call } from "../../lib/api.js";
import { selectFilter } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { count, signed } from "../../lib/format.js";
import { PAGE, pagedTable } from "../../lib/table.js";
import { card, stats, time } from "../../lib/widgets.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Source } from "../../lib/table.js" */
/** @typedef {{ entry: number, currency: string, amount: number, balance: number, source: string, gid: string, at: string }} Entry */

/** @param {{ query: URLSearchParams, player: Player }} context */
export default async function ({ query, player }) {
  const currency = query.get("currency") ?? "";
  const balances = Object.entries(player.balances);
  /** @type {[string, string][]} */
  const options = balances.map(([name]) => [name, name]);
  /** @type {Source<Entry>} */
  async function source(shown) {
    /** @type {{ entries: Entry[], more: boolean }} */
    const { entries, more } = await call("ledger", {
      ...player.target,
      currency,
      before: shown.at(-1)?.entry,
      limit: PAGE,
    });
    return { rows: entries, more };
  }
  return [
    balances.length > 0 && stats(balances.map(([name, balance]) => [name, count(balance)])),
    card(
      "Ledger",
      {
        about: "Every change to this realm's balances and the account-wide ones.",
        tools: selectFilter("Currency", "currency", [["", "Every currency"], ...options], currency),
      },
      await pagedTable(
        [
          ["When (UTC)", (entry) => time(entry.at)],
          [
            "Amount",
            ({ amount }) => h("span", { class: amount < 0 ? "debit" : "credit" }, signed(amount)),
            "number",
          ],
          ["Currency", (entry) => entry.currency],
          ["Balance", (entry) => count(entry.balance), "number"],
          ["Source", (entry) => entry.source],
          ["Gid", (entry) => h("small", { class: "mono" }, entry.gid), "wide"],
        ],
        source,
        "No currency has moved.",
      ),
    ),
  ];
}
