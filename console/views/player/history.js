// Earlier versions: the kept ones, or with `?list=journal` every recent one. With `?old=` or `?old_ver=`, and
// perhaps `&new=` or `&new_ver=`, what changed between two.

import { call } from "../../lib/api.js";
import { writeButton } from "../../lib/confirm.js";
import { selectFilter, switchFilter } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { bytes, utc } from "../../lib/format.js";
import { PAGE, pagedTable, table } from "../../lib/table.js";
import { badge, card, failure, fields, note, time, twoLines } from "../../lib/widgets.js";
import { compare, diff } from "./diff.js";
import { pin, rollBack, unpin } from "./history-actions.js";
import { moment } from "./moment.js";
import { valueChanges } from "./value-changes.js";
import { NEVER_STORED, diffLink, nameOf, saveLink } from "./versions.js";

/** @import { Raw } from "../../lib/json.js" */
/** @import { Player } from "../../lib/player.js" */
/** @import { Dated, Named } from "./versions.js" */
/** @typedef {Dated & { bytes: number, pin?: string | null }} Listed */
/** @typedef {Listed & { why: string, summary: Raw, pin: string | null }} Version */

/** @param {{ query: URLSearchParams, player: Player }} context */
export default async function ({ query, player }) {
  /** @type {{ versions: Version[] }} */
  const { versions } = await call("history", player.target);
  /** @type {(Named | undefined)[]} */
  const [older, newer] = ["old", "new"].map((name) =>
    query.has(`${name}_ver`)
      ? { ver: Number(query.get(`${name}_ver`)) }
      : versions.find(({ id }) => String(id) === query.get(name)),
  );
  const isGone = (query.has("old") && !older) || (query.has("new") && !newer);
  const list = query.get("list") === "journal" ? "journal" : "kept";
  const tools = [
    switchFilter(
      "Versions",
      "list",
      [
        ["kept", "Kept"],
        ["journal", "Every save"],
      ],
      list,
    ),
    writeButton("Pin the current save", () => pin(player)),
  ];

  return [
    isGone
      ? note("warn", "That version is no longer in history.")
      : older && (await changes(player, versions, older, newer)),
    await valueChanges(player, query.get("pointer")),
    await moment(player, query, (version) => kept(player, [version])),
    list === "journal"
      ? card(
          "The journal",
          { about: "Every save of the game's rewind window. Pin one to keep it longer.", tools },
          await journal(player),
        )
      : card(
          "Kept versions",
          { about: "Copies thin out with age, unless they are pinned.", tools },
          kept(player, versions),
        ),
  ];
}

/** @param {Player} player @param {Version[]} versions */
function kept(player, versions) {
  return table(
    [
      ["Version", (version) => twoLines(saveLink(player, version), bytes(version.bytes))],
      ["Saved (UTC)", (version) => time(version.saved_at)],
      ["Why kept", why],
      ["Summary", (version) => fields(version.summary)],
      ["Actions", (version) => actions(player, version), "actions"],
    ],
    versions,
    "Nothing is kept yet. The first save will be.",
  );
}

/** @param {Player} player */
function journal(player) {
  /** @param {Listed[]} shown */
  async function source(shown) {
    /** @type {{ versions: Listed[], more: boolean }} */
    const page = await call("journal", { ...player.target, before: shown.at(-1)?.ver, limit: PAGE });
    return { rows: page.versions, more: page.more };
  }

  return pagedTable(
    [
      ["Version", (version) => (version.bytes ? saveLink(player, version) : nameOf(version))],
      ["Saved (UTC)", (version) => time(version.saved_at)],
      ["Size", (version) => (version.bytes ? bytes(version.bytes) : badge("emptied", "warn")), "number"],
      ["Actions", (version) => version.bytes > 0 && actions(player, version), "actions"],
    ],
    source,
    "This realm has no save.",
  );
}

/** @param {Player} player @param {Listed} version */
function actions(player, version) {
  return [
    diffLink(player, version),
    typeof version.pin === "string"
      ? writeButton("Unpin", () => unpin(player, version))
      : writeButton("Pin", () => pin(player, version)),
    writeButton("Roll back", () => rollBack(player, version), "danger"),
  ];
}

/** @param {Version} version */
function why({ why, pin }) {
  const badges = [
    why !== "pin" || pin === null ? badge(why, why in NEVER_STORED ? "warn" : "plain") : null,
    " ",
    pin !== null && badge("pinned", "info"),
  ];
  return twoLines(badges, pin);
}

/** @param {Player} player @param {Version[]} versions @param {Named} older @param {Named} [newer] */
async function changes(player, versions, older, newer) {
  /** @type {[string, string][]} */
  const options = versions.map((each) => [
    String(each.id),
    `${nameOf(each)}, ${utc(each.saved_at).slice(5, 16)}`,
  ]);
  const areKept = older.id && (!newer || newer.id);
  const tools = [
    areKept && [
      selectFilter("From", "old", options, String(older.id)),
      "to",
      selectFilter("To", "new", [["", "The current save"], ...options], String(newer?.id ?? "")),
    ],
    h("a", { class: "button", href: player.href("history") }, "Close"),
  ];
  /** @param {string} pointer */
  const trace = (pointer) => player.href("history", { pointer });
  const content = await compare(player, older, newer).then(
    (comparison) => diff(comparison, nameOf(older), newer ? nameOf(newer) : "Now", trace),
    failure,
  );
  return card("Diff", { tools }, content);
}
