// The shared archives, or those of one account, which need not exist any more.

import { call } from "../lib/api.js";
import { textFilter } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { bytes, count } from "../lib/format.js";
import { backupHealth, backupWarning, jobState, listJobs } from "../lib/jobs.js";
import { wholeId } from "../lib/player.js";
import { table } from "../lib/table.js";
import { badge, card, code, empty, failure, muted, note, stats, time } from "../lib/widgets.js";

/** @import { Player } from "../lib/player.js" */
/** @typedef {{ at: string, bytes: number, path: string }} Archive */

/** @param {{ query: URLSearchParams, player?: Player }} context */
export default async function ({ query, player }) {
  const account = player?.account_id ?? (await wholeId(query.get("account")));
  const job = (await listJobs()).find((each) => each.name === "backup");
  const last = job?.last_pass;
  const health = await backupHealth();
  const unrun = health.state === "off" ? badge("off", "bad") : muted("has not run");
  return [
    backupWarning(health),
    stats([
      ["Nightly sweep", job ? jobState(job) : unrun],
      ["Last success (UTC)", time(job?.succeeded_at ?? null)],
      ["Accounts in the last pass", count(last?.visited ?? 0)],
      ["Failed", last?.failed ? h("a", { href: "#/jobs" }, count(last.failed)) : 0],
    ]),
    last?.error && note("warn", `The sweep is paused: ${last.error}`),
    card(
      account ? "Archives of the account" : "Shared archives",
      {
        about: "A new one is written only after a change.",
        tools: !player && textFilter("Account id", "account", account),
      },
      await archives(account).catch(failure),
    ),
  ];
}

/** @param {string | null} account */
async function archives(account) {
  /** @type {{ place: string | null, archives: Archive[], more: boolean, error: string | null }} */
  const { place, archives, more, error } = await call("backups", { account });
  if (!place) return empty("There is no place to list.");
  if (error) return failure(`${place} cannot be listed: ${error}`);
  const restore = `grantlane backup restore ${account ? `--account ${account}` : "--all"} --dry-run`;
  return [
    table(
      [
        ["Taken (UTC)", (archive) => time(archive.at)],
        ["Size", (archive) => bytes(archive.bytes), "number"],
        [
          "File",
          (archive) => h("small", { class: "mono" }, archive.path.slice(archive.path.lastIndexOf("/") + 1)),
          "wide",
        ],
      ],
      archives,
      "No archive yet.",
    ),
    h(
      "p",
      { class: "foot" },
      more && "These are the newest 100. ",
      ["Archives are kept in ", code(place), ". "],
      archives.length > 0 && ["To see what a restore would do, run ", code(restore), " on the server."],
    ),
  ];
}
