import { GrantlaneError } from "../../errors.js";
import { get } from "../net/http.js";
import type { Run } from "../run.js";

interface Standing {
  stale: boolean;
  why: string;
  ver: number;
}

const RETIRED_BY: Record<string, string> = {
  open: "the realm was opened somewhere else",
  rollback: "support rolled the save back",
  reset: "support reset the realm",
  restore: "the save was restored from another copy",
};

/** Throws `stale_epoch` if this client no longer holds the realm, and else gives the stored `ver`. */
export async function checkStanding(run: Run, epoch = run.epoch ?? ""): Promise<number> {
  const { stale, why, ver } = await run.send<Standing>(get("/api/save/status", { epoch }));
  run.due.check = false;
  if (run.inStep && ver < run.copy.base.ver) throw rewound();
  if (!stale) return ver;
  throw new GrantlaneError("stale_epoch", RETIRED_BY[why] ?? "the server changed the save", {
    problem: { why },
  });
}

/** The server seems to have forgotten something. The engine answers this by opening again, which tells for sure. */
export function rewound(): GrantlaneError {
  return new GrantlaneError("rewound", "the server has less than this device has seen");
}

/** Whether a failure shows that. */
export function showsRewind(run: Run, { code, problem }: GrantlaneError): boolean {
  const stored = (problem.current as { ver: number } | undefined)?.ver ?? Infinity;
  return code === "rewound" || (run.inStep && stored < run.copy.base.ver);
}
