// Of everybody, or of one account, which need not exist any more.

import { call } from "../lib/api.js";
import { doorOf, sentence } from "../lib/audit.js";
import { textFilter } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { wholeId } from "../lib/player.js";
import { PAGE, pagedTable } from "../lib/table.js";
import { accountLink, card, code, failure, fields, muted, time, twoLines } from "../lib/widgets.js";

/** @import { Entry } from "../lib/audit.js" */
/** @import { Player } from "../lib/player.js" */
/** @import { Column, Source } from "../lib/table.js" */

/** @type {Column<Entry>[]} */
const COLUMNS = [
  ["When (UTC)", (entry) => time(entry.at)],
  ["Who", (entry) => twoLines(entry.actor, entry.address)],
  ["Did what", what, "wide"],
  ["To whom", whom],
];

/** @param {Entry} entry */
function what(entry) {
  return h("details", {}, h("summary", {}, sentence(entry)), code(doorOf(entry)), fields(entry.content));
}

/** @param {Entry} entry */
function whom({ account_id, name, realm }) {
  if (!account_id) return muted("—");
  return twoLines(name ?? muted("no name"), [accountLink(account_id, realm), realm && ` · ${realm}`]);
}

/** @param {{ query: URLSearchParams, player?: Player }} context */
export default async function ({ query, player }) {
  const account = player?.account_id ?? (await wholeId(query.get("account")));
  /** @type {Source<Entry>} */
  async function source(shown) {
    /** @type {{ entries: Entry[], more: boolean }} */
    const { entries, more } = await call("audit", { account, before: shown.at(-1)?.id, limit: PAGE });
    return { rows: entries, more };
  }
  return card(
    "Writes by support",
    {
      about: "Open a row to see its request. Reads, previews, refusals and replays leave none.",
      tools: !player && textFilter("Account id", "account", account),
    },
    await pagedTable(COLUMNS, source, "Support has changed nothing yet.").catch(failure),
  );
}
