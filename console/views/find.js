// What is searched for stays out of the address, since a device id is as good as a password.

import { call } from "../lib/api.js";
import { form, input, labelled, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { nameIn } from "../lib/player.js";
import { playerHref } from "../lib/route.js";
import { PAGE, table } from "../lib/table.js";
import { button, card, code, empty, failure, fields, muted, time, twoLines } from "../lib/widgets.js";

/** @import { Found, FoundRealm } from "../lib/player.js" */
/** @import { Column } from "../lib/table.js" */
/** @typedef {{ player: Found, realm?: FoundRealm }} Row */

/** @type {[string, string][]} */
const WAYS = [
  ["summary", "Name or summary value"],
  ["account", "Account id"],
  ["email", "Email"],
  ["device", "Device id"],
  ["steam", "Steam id"],
  ["jwt", "Studio login (sub)"],
  ["payment", "Payment id"],
];

/** @type {Column<Row>[]} */
const COLUMNS = [
  ["Player", ({ player, realm }) => twoLines(link({ player, realm }), code(player.account_id))],
  ["Realm", ({ realm }) => realm?.realm ?? muted("none yet")],
  ["Summary", ({ realm }) => realm && fields(realm.summary)],
  ["Last save (UTC)", ({ realm }) => time(realm?.saved_at ?? null)],
  ["Joined (UTC)", ({ player }) => time(player.created_at)],
];

// Made once, so that Back from a player returns to the results.
const by = select(WAYS, "summary");
const value = input({ type: "search", required: true, maxlength: 256, autofocus: true, oninput: guessWay });
const results = h(
  "div",
  { "aria-live": "polite" },
  empty("Search by anything that the player can tell you."),
);
const controls = [
  labelled("Find by", by),
  labelled("Value", value),
  h("button", { class: "primary" }, "Find"),
];
const page = card(
  "Find a player",
  { about: "Part of a name is enough. Ids and emails must be whole." },
  h(
    "div",
    { class: "find" },
    form(() => search({ by: by.value, value: value.value.trim() }), controls),
  ),
  results,
);
let newest = 0;

export default () => page;

function guessWay() {
  if (by.value !== "summary") return;
  if (/^\s*[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\s*$/i.test(value.value)) by.value = "account";
}

/**
 * A search of summaries reads every save, so it goes on page by page until it has a screenful or is stopped.
 * @param {{ by: string, value: string }} wanted @param {Row[]} rows @param {string | undefined} cursor
 */
async function search(wanted, rows = [], cursor = undefined) {
  const turn = ++newest;
  const enough = rows.length + PAGE;
  const goOn = () => search(wanted, rows, cursor);
  /** @param {import("../lib/dom.js").Child[]} foot */
  const show = (...foot) =>
    fill(results, rows.length > 0 && table(COLUMNS, rows), h("div", { class: "more" }, foot));
  const pause = () => {
    newest++;
    show(muted("There are more saves to search."), button("Search on", goOn));
  };
  try {
    do {
      show(muted("Searching…"), button("Stop", pause));
      /** @type {{ players: Found[], next: string | null }} */
      const { players, next } = await call("find", {}, { ...wanted, cursor });
      if (turn !== newest) return;
      for (const player of players) {
        rows.push(
          ...(player.realms.length ? player.realms.map((realm) => ({ player, realm })) : [{ player }]),
        );
      }
      cursor = next ?? undefined;
    } while (cursor && rows.length < enough);
    if (cursor) pause();
    else if (rows.length)
      show(muted(plural(new Set(rows.map((row) => row.player.account_id)).size, "player")));
    else fill(results, empty("No player matches."));
  } catch (error) {
    if (turn === newest) show(failure(error, goOn));
  }
}

/** @param {Row} row */
function link({ player, realm }) {
  const href = playerHref(player.account_id, "overview", { realm: realm?.realm });
  return h("a", { href }, nameIn(realm?.summary) ?? `Player ${player.account_id.slice(0, 8)}`);
}
