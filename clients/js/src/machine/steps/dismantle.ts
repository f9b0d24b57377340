/** The one write in which the server changes the save. No save is sent until its outcome is known. */

import { GrantlaneError, hasCode } from "../../errors.js";
import { clone } from "../../json/value.js";
import type { Uid } from "../../wire.js";
import type { Entry } from "../copy.js";
import type { Dismantled } from "../net/answers.js";
import { isFinal, post } from "../net/http.js";
import { baseOf, patchedText } from "../rules/base.js";
import { removeItems } from "../rules/items.js";
import type { Run } from "../run.js";
import { applyGrants } from "./grants.js";
import { editEntry, finishEntry } from "./outbox.js";
import { showsRewind } from "./standing.js";

export const isDismantle = (entry: Entry) => entry.path === "/api/dismantle";

export function sealedEntry(run: Run): Entry | undefined {
  return run.copy.outbox.find((entry) => entry.seal);
}

export function seal(run: Run, entry: Entry, epoch: string): void {
  // A save that names none of the items has none in use, and may be the one that this dismantle left.
  const text = entry.orphan && JSON.stringify(run.copy.state);
  if (text && (entry.body.uids as Uid[]).some((uid) => text.includes(JSON.stringify(uid)))) {
    const detail = "nothing was dismantled, since another save was loaded, in which the items may be in use";
    return finishEntry(run, entry, new GrantlaneError("version_conflict", detail, { status: 409 }));
  }
  editEntry(run, entry.id, { seal: { epoch, base_ver: run.copy.base.ver } });
}

/** After an open, the retired epoch makes this a question: a dismantle that landed replays, and no other runs. */
export async function recoverDismantle(run: Run): Promise<void> {
  const entry = sealedEntry(run);
  try {
    if (entry) await sendDismantle(run, entry);
  } catch (error) {
    if (!entry || !hasCode(error, "stale_epoch")) throw error;
    editEntry(run, entry.id, { seal: null });
  }
}

export async function sendDismantle(run: Run, entry: Entry): Promise<void> {
  await run.flush();
  let answer: Dismantled;
  try {
    answer = await run.send<Dismantled>(post(entry.path, { ...entry.body, ...entry.seal }));
  } catch (error) {
    if (!isFinal(error) || showsRewind(run, error)) throw error;
    if (!hasCode(error, "key_reused")) return finishEntry(run, entry, error);
    // It landed under a seal that storage failed to note. A correction takes out any item that is still here.
    run.due.drain = true;
    return finishEntry(run, entry, { replayed: true, grant: null });
  }
  try {
    // The game may have moved things since, so its state loses the items by uid, and not by the patch.
    const draft = clone(run.mirror.current());
    removeItems(draft, run.copy.shape?.inventory ?? null, entry.body.uids as Uid[]);
    run.mirror.commit(draft, "grant");
  } catch (error) {
    // The items are dead, so the next save brings a correction that removes them.
    run.game.report(error as GrantlaneError);
  }
  const { state, base } = run.copy;
  run.update({ base: baseOf(answer.ver, patchedText(base, answer.patch), state) });
  // The entry goes in the same change as the base, since a second answer would patch that again.
  run.update({ outbox: run.copy.outbox.filter((each) => each.id !== entry.id) });
  // While opening, the copy is not yet known to follow the stored save. The drain after that brings the grant.
  if (answer.grant && run.epoch) await applyGrants(run, [answer.grant], false);
  finishEntry(run, entry, answer);
}
