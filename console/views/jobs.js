import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { jobState, listJobs } from "../lib/jobs.js";
import { refresh } from "../lib/route.js";
import { table } from "../lib/table.js";
import { accountLink, button, card, clipped, code, muted, note, time, twoLines } from "../lib/widgets.js";

/** @import { Job, Pass } from "../lib/jobs.js" */

export default async function () {
  const jobs = await listJobs();
  return [
    card(
      "Periodic work",
      { about: ["To run one now: ", code("grantlane jobs run NAME")], tools: button("Refresh", refresh) },
      table(
        [
          ["Job", (job) => h("strong", {}, job.name)],
          ["State", jobState],
          ["Last success (UTC)", (job) => time(job.succeeded_at)],
          ["Last pass (UTC)", (job) => (job.last_pass ? pass(job.last_pass) : muted("none yet"))],
          ["Visited", (job) => count(job.last_pass?.visited ?? 0), "number"],
          ["Failed", (job) => count(job.last_pass?.failed ?? 0), "number"],
        ],
        jobs,
        "No server has looked at its jobs yet.",
      ),
    ),
    jobs.map(trouble),
  ];
}

/** @param {Pass} last */
function pass(last) {
  const ending = last.finished_at
    ? `took ${count((Date.parse(last.finished_at) - Date.parse(last.started_at)) / 1000)} s`
    : "not finished";
  return twoLines(time(last.started_at), [
    ending,
    last.slowed_seconds > 0 && `, slowed by ${count(last.slowed_seconds)} s`,
  ]);
}

/** @param {Job} job */
function trouble({ name, last_pass: last }) {
  if (!last || !(last.error || last.failed)) return null;
  const cut =
    last.failed > last.failures.length &&
    `The first ${last.failures.length} of ${count(last.failed)} accounts. `;
  return card(
    `What went wrong in ${name}`,
    { about: [cut, last.due_at && ["It is next tried at ", time(last.due_at), " UTC."]] },
    last.error && note("warn", last.error),
    last.failures.length > 0 &&
      table(
        [
          ["Player", (failure) => accountLink(failure.account_id)],
          ["When (UTC)", (failure) => time(failure.at)],
          ["Cause", (failure) => clipped(failure.cause), "wide"],
        ],
        last.failures,
      ),
  );
}
