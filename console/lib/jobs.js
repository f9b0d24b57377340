// How a job stands, for the pages on jobs and on backups.

import { call } from "./api.js";
import { badge } from "./widgets.js";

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
 */

/** @type {Record<string, Tone>} */
const TONES = { idle: "good", due: "info", running: "info", paused: "warn", failed: "bad" };

export async function listJobs() {
  /** @type {{ jobs: Job[] }} */
  const { jobs } = await call("jobs");
  return jobs;
}

/** @param {Job} job */
export function jobState(job) {
  return [badge(job.state, TONES[job.state]), " ", job.overdue && badge("overdue", "bad")];
}
