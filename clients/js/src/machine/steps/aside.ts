/** A state that is given up goes into the server's history. Until it is there, the device keeps it. */

import type { Aside } from "../copy.js";
import { asSave, fileOf } from "../files.js";
import { isFinal } from "../net/http.js";
import { textOf } from "../rules/base.js";
import type { Run } from "../run.js";

// As many as history has places for.
const MOST_ASIDES = 20;
// While a game goes on in an unsavable state, the server gets that this often.
const RESCUE_MS = 600_000;

/** Of these, only the latest waits, and one that the server refuses is not kept. */
const isPassing = (why: Aside["why"]) => why === "unsavable" || why === "displaced";

export function setAside(run: Run, why: Aside["why"], text = textOf(run.copy.state)): void {
  const { asides, base, schema } = run.copy;
  const others = asides.filter((each) => !isPassing(why) || each.why !== why);
  run.update({ asides: [...others, { why, ver: base.ver, schema, text }].slice(-MOST_ASIDES) });
}

export function isRescueDue(run: Run): boolean {
  const isUnsavable = run.mirror.error?.code === "unsavable" && run.copy.refused !== null;
  return isUnsavable && run.ports.clock.elapsed() - run.rescuedAt >= RESCUE_MS;
}

export function rescue(run: Run): void {
  run.rescuedAt = run.ports.clock.elapsed();
  const { tagged, save = tagged } = JSON.parse(run.copy.refused ?? "");
  setAside(run, "unsavable", JSON.stringify(asSave(save)));
}

export async function sendAside(run: Run): Promise<void> {
  const [aside] = run.copy.asides;
  const { why, ver, schema, text } = aside;
  const body = `{"why":"${why}","base_ver":${ver},"schema":${schema},"data":${text}}`;
  try {
    await run.send({ method: "POST", path: "/api/save/aside", body });
  } catch (error) {
    if (!isFinal(error)) throw error;
    run.game.report(error);
    // Its ack is not at hand, and the present one lets no reward come twice.
    if (!isPassing(why)) run.update({ refused: fileOf(run.copy, run.game.settings.realm, "save", text) });
  }
  run.update({ asides: run.copy.asides.filter((each) => each !== aside) });
}
