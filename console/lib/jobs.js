// How a job stands, and whether backups are being made.

import { call } from "./api.js";
import { h } from "./dom.js";
import { plural } from "./format.js";
import { badge, code, note, time } from "./widgets.js";

/** @import { Tone } from "./widgets.js" */
/**
 * @typedef {{ account_id: string, cause: string, at: string }} Failure
 * @typedef {object} Pass
 * @property {string} started_at
 * @property {string | null} finished_at
 * @property {string | null} due_at
 * @property {number} visited
 * @property {number} failed
 * @property {number} slowed_seconds
 * @property {string | null} error
 * @property {Failure[]} failures
 * @typedef {{ name: string, state: string, overdue: boolean, succeeded_at: string | null, last_pass: Pass | null }} Job
 * @typedef {{ state: "off" | "never" | "late" | "fresh", succeeded_at: string | null, hours: number | null }} Health
 */

/** @type {Record<string, Tone>} */
const TONES = { idle: "good", due: "info", running: "info", paused: "warn", failed: "bad", off: "bad" };

/** @returns {Promise<Health>} */
export const backupHealth = () => call("backups/health");

/** With backups off, their job has nothing to do, and would pass for idle. */
export async function listJobs() {
  /** @type {[{ jobs: Job[] }, Health]} */
  const [{ jobs }, { state }] = await Promise.all([call("jobs"), backupHealth()]);
  const backup = jobs.find((job) => job.name === "backup");
  if (backup && state === "off") Object.assign(backup, { state, overdue: false });
  else if (backup) backup.overdue ||= state === "late";
  return jobs;
}

/** @param {Job} job */
export function jobState({ state, overdue }) {
  return [
    !(overdue && state === "idle") && badge(state, TONES[state]),
    " ",
    overdue && badge("overdue", "bad"),
  ];
}

/** @param {Health} health */
export function backupWarning({ state, succeeded_at, hours }) {
  if (state === "fresh") return null;
  const age = hours && hours >= 48 ? plural(Math.floor(hours / 24), "day") : plural(hours ?? 0, "hour");
  const [title, ...rest] = {
    off: ["Backups are off. ", "Set ", code("GRANTLANE_BACKUP_URL"), " to a folder or a bucket."],
    never: ["No nightly backup has succeeded yet."],
    late: [`The last complete backup is ${age} old. `, "It ended at ", time(succeeded_at), " UTC."],
  }[state];
  const words = h("span", {}, h("strong", {}, title), rest);
  return note(
    state === "never" ? "warn" : "bad",
    words,
    state !== "off" && h("a", { href: "#/jobs" }, "See the job"),
  );
}
