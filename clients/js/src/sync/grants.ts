/** Applies grants to the state, each in the same change as its ack. */

import { type GrantlaneError, failure, hasCode } from "../errors.js";
import { type Doc, clone, equal } from "../json/value.js";
import { get, post } from "../net/session.js";
import { randomId } from "../random.js";
import type { Grant, Item, Reward } from "../wire.js";
import { acking, covers } from "./ack.js";
import { addToFirstBag, putBack, removeItems, uidsIn } from "./items.js";
import type { Run } from "./run.js";
import { checkStanding } from "./standing.js";

export async function drain(run: Run): Promise<void> {
  const grants: Grant[] = [];
  for (let more = true; more;) {
    const after = grants.at(-1)?.seq ?? run.copy.ack?.through ?? 0;
    const page = await run.send<{ grants: Grant[]; more: boolean }>(get("/api/grants/pending", { after }));
    grants.push(...page.grants);
    more = page.more;
  }
  // A gap may be a grant that another device's save has acked, and our ack must not pass over that.
  const { through, also } = run.copy.ack ?? { through: 0, also: [] };
  const known = new Set([...also, ...grants.map((grant) => grant.seq)]);
  if ([...known].some((seq) => seq > through + known.size)) await checkStanding(run);
  run.due.drain = false;
  applyGrants(run, grants, true);
}

/** Any save ends the time away, so this comes first. A claim whose answer is lost is still drained. */
export async function claimTimeAway(run: Run): Promise<void> {
  const names = run.copy.shape?.offline_rewards ?? [];
  if (names.length) {
    const { rewards } = await run.send<{ rewards: Record<string, Reward> }>(get("/api/rewards"));
    for (const name of names.filter((each) => rewards[each]?.ready)) {
      run.due.drain = true;
      try {
        await run.send(
          post(`/api/claim/${encodeURIComponent(name)}`, { epoch: run.epoch, request_id: randomId() }),
        );
      } catch (error) {
        if (!hasCode(error, "not_ready", "locked", "rule_failed")) throw error;
        if (error.code === "rule_failed") run.game.report(error);
      }
    }
  }
  run.due.away = false;
}

/** `complete` says that these are all the pending grants. One that fails stays pending, and holds up no other. */
export function applyGrants(run: Run, grants: Grant[], complete: boolean): void {
  const fresh = grants.filter((grant) => !covers(run.copy.ack, grant.seq));
  const open = complete ? grants.map((grant) => grant.seq) : undefined;
  let stuck: GrantlaneError | null = null;
  let applied: Grant[] = [];
  try {
    const state = run.mirror.current();
    let draft = fresh.length ? clone(state) : state;
    for (const grant of fresh) {
      try {
        applyOne(run, draft, grant);
        applied.push(grant);
      } catch (cause) {
        stuck ??= failure("hook_failed", `the grant ${grant.gid} could not be applied`, cause);
        // The hook may have done half of its work.
        draft = clone(state);
        for (const each of applied) applyOne(run, draft, each);
      }
    }
    if (fresh.length && !equal(run.mirror.current(), state)) {
      run.mirror.commit(state);
      throw new Error("a hook changed the game's own state, and not the draft that it was given");
    }
    const ack = acking(
      run.copy.ack,
      applied.map((grant) => grant.seq),
      open,
    );
    if (JSON.stringify(ack) !== JSON.stringify(run.copy.ack)) run.mirror.commit(draft, { ack });
  } catch (cause) {
    stuck = failure("hook_failed", "grants could not be applied", cause);
    applied = [];
  }
  if (stuck && stuck.message !== run.stuck?.message) run.game.report(stuck);
  if (stuck || complete) run.stuck = stuck;
  for (const grant of applied) run.game.tell("onReward", () => run.game.settings.onReward?.(grant));
}

function applyOne(run: Run, draft: Doc, offered: Grant): void {
  const grant = clone(offered);
  const { addItem, applyExtra } = run.game.settings;
  const inventory = run.copy.shape?.inventory ?? null;
  removeItems(draft, inventory, grant.removes);

  const claimed = new Set(run.copy.claims.map((claim) => String(claim.uid)));
  let held: Set<string> | null = null;
  for (const { state, place, ...minted } of grant.items) {
    held ??= uidsIn(draft, inventory);
    if (held.has(minted.uid) || claimed.has(minted.uid)) continue;
    const item = (state ?? { ...minted, [inventory?.uid ?? "uid"]: minted.uid }) as Doc;
    if (!(inventory && place && putBack(draft, inventory, place, item))) {
      if (addItem) addItem(draft, item as unknown as Item);
      else addToFirstBag(draft, inventory, item);
    }
    // An item that comes back may bring others inside it.
    if (state) held = null;
  }

  if (Object.keys(grant.extra).length) {
    if (!applyExtra) throw new Error("it has an `extra`, and there is no `applyExtra`");
    applyExtra(draft, grant.extra, grant);
  }
}
