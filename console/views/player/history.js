// The kept versions. With `?old=`, and perhaps `&new=`, what changed between two.

import { call } from "../../lib/api.js";
import { writeButton } from "../../lib/confirm.js";
import { selectFilter } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { bytes, utc } from "../../lib/format.js";
import { table } from "../../lib/table.js";
import { badge, card, fields, note, time, twoLines } from "../../lib/widgets.js";
import { compare, diff } from "./diff.js";
import { nameOf, pin, rollBack, unpin } from "./history-actions.js";

/** @import { Raw } from "../../lib/json.js" */
/** @import { Player } from "../../lib/player.js" */
/** @typedef {{ id: number, ver: number, saved_at: string, why: string, bytes: number, summary: Raw, pin: string | null }} Version */

/** @param {{ query: URLSearchParams, player: Player }} context */
export default async function ({ query, player }) {
  /** @type {{ versions: Version[] }} */
  const { versions } = await call("history", player.target);
  const [older, newer] = ["old", "new"].map((name) =>
    versions.find(({ id }) => String(id) === query.get(name)),
  );
  const isGone = (query.has("old") && !older) || (query.has("new") && !newer);

  /** @param {Version} version */
  const actions = (version) => [
    h("a", { class: "button", href: player.href("history", { old: version.id }) }, "Diff"),
    version.pin === null
      ? writeButton("Pin", () => pin(player, version))
      : writeButton("Unpin", () => unpin(player, version)),
    writeButton("Roll back", () => rollBack(player, version), "danger"),
  ];

  return [
    isGone
      ? note("warn", "That version is no longer in history.")
      : older && (await changes(player, versions, older, newer)),
    card(
      "Kept versions",
      {
        about: "Copies thin out with age, unless they are pinned.",
        tools: writeButton("Pin the current save", () => pin(player)),
      },
      table(
        [
          [
            "Version",
            (version) =>
              twoLines(
                h("a", { href: player.href("save", { id: version.id }) }, nameOf(version)),
                bytes(version.bytes),
              ),
          ],
          ["Saved (UTC)", (version) => time(version.saved_at)],
          ["Why kept", why],
          ["Summary", (version) => fields(version.summary)],
          ["Actions", actions, "actions"],
        ],
        versions,
        "Nothing is kept yet. The first save will be.",
      ),
    ),
  ];
}

/** @param {Version} version */
function why({ why, pin }) {
  const badges = [
    why !== "pin" || pin === null ? badge(why, why === "refused" ? "warn" : "plain") : null,
    " ",
    pin !== null && badge("pinned", "info"),
  ];
  return twoLines(badges, pin);
}

/** @param {Player} player @param {Version[]} versions @param {Version} older @param {Version} [newer] */
async function changes(player, versions, older, newer) {
  /** @type {[string, string][]} */
  const options = versions.map((each) => [
    String(each.id),
    `${nameOf(each)}, ${utc(each.saved_at).slice(5, 16)}`,
  ]);
  const tools = [
    selectFilter("From", "old", options, String(older.id)),
    "to",
    selectFilter("To", "new", [["", "The current save"], ...options], String(newer?.id ?? "")),
    h("a", { class: "button", href: player.href("history") }, "Close"),
  ];
  const comparison = await compare(player, older.id, newer?.id);
  return card("Diff", { tools }, await diff(comparison, nameOf(older), newer ? nameOf(newer) : "Now"));
}
