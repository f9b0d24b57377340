import { GrantlaneError } from "../errors.js";
import { get } from "../net/session.js";
import type { Run } from "./run.js";

/** Throws `stale_epoch` if this client no longer holds the realm. */
export async function checkStanding(run: Run): Promise<void> {
  const epoch = run.epoch ?? "";
  const { stale, why } = await run.send<{ stale: boolean; why: string }>(get("/api/save/status", { epoch }));
  run.due.check = false;
  if (!stale) return;
  const detail =
    why === "open" ? "the realm was opened somewhere else" : `the server changed the save (${why})`;
  throw new GrantlaneError("stale_epoch", detail, { problem: { why } });
}
