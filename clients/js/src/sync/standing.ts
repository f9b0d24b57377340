import { GrantlaneError } from "../errors.js";
import { get } from "../net/session.js";
import type { Run } from "./run.js";

interface Standing {
  stale: boolean;
  why: string;
  ver: number;
}

/** Throws `stale_epoch` if this client no longer holds the realm, and else gives the stored `ver`. */
export async function checkStanding(run: Run): Promise<number> {
  const epoch = run.epoch ?? "";
  const { stale, why, ver } = await run.send<Standing>(get("/api/save/status", { epoch }));
  run.due.check = false;
  if (!stale) return ver;
  const detail =
    why === "open" ? "the realm was opened somewhere else" : `the server changed the save (${why})`;
  throw new GrantlaneError("stale_epoch", detail, { problem: { why } });
}
