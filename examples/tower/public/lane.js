// All the wiring to Grantlane. The rest of the game changes `game.save`, and calls methods of `lane`.

/** @import { Lane } from "/sdk/grantlane.js" */
/** @import { Item, Save } from "./rules/save.js" */
import { connect, GrantlaneError } from "/sdk/grantlane.js";
import { game, redraw } from "./game.js";
import { followReward, leakyFetch } from "./lose-save.js";
import { stow } from "./rules/gear.js";
import { newSave } from "./rules/save.js";
import { toast } from "./ui/effects.js";
import { announce } from "./ui/news.js";

// Hooks are first called while `connect` is still at work, before there is a `lane` to call.
let connected = false;

/** @type {Lane<Save>} */
export const lane = await connect({
  // These three are all that cloud saves need.
  get: () => game.save,
  set(next) {
    game.save = next;
    redraw();
  },
  fresh: newSave,

  // These two apply a grant, exactly once, to the draft that they are given.
  addItem: (save, item) => stow(save, /** @type {Item & typeof item} */ (item)),
  applyExtra(save, { xp = 0, potions = 0 }) {
    save.playerXp += Number(xp);
    save.run.potions += Number(potions);
  },

  onReward(grant) {
    announce(grant);
    void followReward(grant, () => lane.revert());
    // Gold is in the server's wallet and not in the save, so it is read and never added up here.
    if (connected && Object.keys(grant.currency).length > 0) void read(wallet);
  },
  onStatus(status) {
    const resumed =
      ["offline", "elsewhere"].includes(game.status.state) && status.state !== game.status.state;
    game.status = status;
    redraw();
    if (connected && resumed) void refresh();
  },
  fetch: leakyFetch,
});
connected = true;

/**
 * Tell the server of a win. It rolls the drop, which comes back through the hooks above.
 * Nobody waits for this: offline, the SDK keeps the battle, and the climb goes on.
 * @param {number} floor
 * @param {boolean} record Whether the win raised `maxFloor`, which opens offers and rewards.
 */
export async function reportWin(floor, record) {
  try {
    const { credited, reason } = await lane.battle(`floor-${floor}`);
    if (!credited) toast(`The server gave no drop for that win (${reason}).`, { bad: true });
    if (record) await refresh();
  } catch (error) {
    complain(error);
  }
}

/** @param {number} stars From 1 to 5. This board takes the client's word; the others score by themselves. */
export function reportStars(stars) {
  lane.boards.submit("stars", stars).catch(complain);
}

/**
 * Do what the player asked of the server, and show either the refusal or what changed.
 * @param {() => unknown} request
 */
export async function attempt(request) {
  try {
    await request();
  } catch (error) {
    complain(error);
  }
  await refresh();
}

/** Read again all that the server keeps outside the save. */
export const refresh = () => read(wallet, offers, rewards, breedings, account);

async function wallet() {
  game.wallet = await lane.wallet();
}

async function offers() {
  game.offers = await lane.shop();
}

async function rewards() {
  game.rewards = await lane.rewards();
}

async function breedings() {
  game.breedings = await lane.breedings();
}

async function account() {
  const me = await lane.account.me();
  game.logins = me.logins;
  game.clockOffset = Date.parse(me.server_time) - performance.now();
}

let reading = Promise.resolve();

/**
 * Reads take turns, so that an old answer never replaces a newer one.
 * @param {(() => Promise<void>)[]} readers
 */
export function read(...readers) {
  reading = reading.then(async () => {
    const results = await Promise.allSettled(readers.map((reader) => reader()));
    const failure = results.find((result) => result.status === "rejected")?.reason;
    // The SDK's badge already says when the game is offline.
    if (failure && failure.code !== "offline") complain(failure);
    redraw();
  });
  return reading;
}

/** @param {unknown} error */
function complain(error) {
  if (error instanceof GrantlaneError)
    toast(error.message[0].toUpperCase() + error.message.slice(1), { bad: true });
  else reportError(error);
}
