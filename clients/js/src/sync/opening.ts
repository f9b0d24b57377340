/** Takes the realm, and works out how the device's copy stands to the stored save. */

import { newCopy } from "../device/copy.js";
import { changeIdentity } from "../device/identity.js";
import { GrantlaneError } from "../errors.js";
import { byteLength, equal } from "../json/value.js";
import type { Opened, Shape } from "../net/answers.js";
import { get, post } from "../net/session.js";
import { randomId } from "../random.js";
import { ackIn, stamped } from "./ack.js";
import { baseFrom } from "./base.js";
import { takeTheirs } from "./conflict.js";
import { recoverDismantle } from "./dismantle.js";
import { grounded, landed } from "./flights.js";
import { buildsOn } from "./lineage.js";
import type { Run } from "./run.js";

export async function open(run: Run): Promise<void> {
  run.epoch = run.halt = null;
  await bindAccount(run);
  const { schema } = run.game.settings;
  run.openId ??= randomId();
  const shape = await run.send<Shape>(get("/api/game"));
  // This comes before any unanswered save, which would end the time away unpaid. It also fences that save
  // for good, so the answer tells whether it landed.
  const opened = await run.send<Opened>(post("/api/save/open", { request_id: run.openId, schema }));
  run.skew = Date.parse(opened.server_time) - Date.now();
  await recoverDismantle(run);

  run.mirror.capture();
  // A state from before the SDK's copy may bring an ack, but an account with no save has none.
  const ack = !run.copy.shape && opened.data ? ackIn(run.copy.state, shape) : run.copy.ack;
  run.update({ shape, ack, state: stamped(run.copy.state, { shape, ack }) });
  run.refusal = null;
  reconcile(run, opened);

  run.epoch = opened.epoch;
  run.openId = null;
  run.reverting = false;
  run.bytes = opened.data ? byteLength(JSON.stringify(opened.data)) : 0;
  run.covered.clear();
  Object.assign(run.due, { save: true, drain: true, check: false, away: true });
}

async function bindAccount(run: Run): Promise<void> {
  const { storageKey, login, schema } = run.game.settings;
  const { account_id: account } = await run.session.logIn();
  run.life.signal.throwIfAborted();
  if (run.copy.account === account) return;
  if (run.copy.account !== null && login) {
    run.host.wrongAccount(account);
    run.life.signal.throwIfAborted();
  }
  if (run.copy.account !== null && !run.copy.deleting && !run.startsAnew) {
    throw new GrantlaneError("signed_out", "this device's login no longer leads to its account");
  }
  run.startsAnew = false;
  await changeIdentity(storageKey, ({ known }) => ({ known: { ...known, [account]: run.session.deviceId } }));

  run.mirror.capture();
  const copy = grounded(run.copy);
  if (copy.deleting) {
    run.update(newCopy(run.game.fresh(), schema));
    run.mirror.attached = false;
  } else if (copy.account !== null) {
    // The player has given the account up, so this copy becomes the first save of the new one.
    const outbox = copy.outbox.map((entry) => ({ ...entry, seal: null }));
    const state = stamped(copy.state, { ...copy, ack: null });
    run.update({ ...copy, generation: null, base: { ver: 0, state: null }, outbox, ack: null, state });
    run.mirror.attached = false;
  }
  run.update({ account });
  // The game goes on playing while the realm opens, and that must count.
  if (copy.account !== null) run.mirror.attach();
}

function reconcile(run: Run, opened: Opened): void {
  if (run.copy.generation !== null && opened.generation > run.copy.generation) {
    const reset = new GrantlaneError("reset", "support reset the save, so this device's copy was dropped");
    takeTheirs(run, opened);
    run.update({ outbox: [] });
    run.host.waiters.abandon(reset);
    return run.game.report(reset);
  }
  if (run.reverting) return takeTheirs(run, opened);

  let { copy } = run;
  const last = copy.flights.findLastIndex((flight) => buildsOn(opened.write_id, flight.id));
  const newest = copy.flights[last]?.id === opened.write_id;
  for (let each = 0; each <= last; each++) copy = landed(copy);
  copy = grounded(copy);
  run.update(copy);

  const { ver, state: base } = copy.base;
  const lost = opened.lost ?? [];
  const ahead = lost.some((range) => range.after_ver < ver && ver < range.before_ver);
  const restoredWhole = lost.some((range) => range.after_ver === ver && range.before_ver === opened.ver);
  const neverSaved = ver === 0 && !opened.data;
  const untouched = ver === 0 ? equal(copy.state, run.game.fresh()) : equal(copy.state, base);

  if (newest || ver === opened.ver || restoredWhole || neverSaved || equal(copy.state, opened.data)) {
    run.update({ base: baseFrom(opened, copy.state), generation: opened.generation });
    run.inStep = true;
  } else if (untouched && !ahead && !copy.claims.length && !copy.force) {
    takeTheirs(run, opened);
  } else {
    // A whole save from our own `ver` is refused with both sides, and goes into history.
    run.update({ base: { ver, state: null } });
    run.inStep = false;
  }
}
