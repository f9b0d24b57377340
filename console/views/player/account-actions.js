import { call, writeOnce } from "../../lib/api.js";
import { confirm, consequences, writeButton } from "../../lib/confirm.js";
import { input, labelled } from "../../lib/controls.js";
import { amounts, bytes, count } from "../../lib/format.js";
import { overviewOf } from "../../lib/player.js";

/** @import { Player } from "../../lib/player.js" */

/** @param {Player} player */
export function accountActions(player) {
  const hasRealm = player.realms.some((each) => each.realm === player.target.realm);
  return [
    writeButton("Log out everywhere", () => logOut(player)),
    player.ban
      ? writeButton("Lift ban", () => unban(player))
      : writeButton("Ban", () => ban(player), "danger"),
    hasRealm && writeButton("Reset realm", () => reset(player), "danger"),
  ];
}

/** For the doors that take no id, since doing them twice is the same as once. @param {Player} player @param {string} door @param {string} message */
async function set(player, door, message, fields = {}) {
  await call(door, player.target, fields);
  return { message };
}

/** @param {Player} player */
function logOut(player) {
  confirm({
    title: "Log this player out everywhere?",
    player,
    preview: () =>
      consequences(
        "Every token of the account stops working.",
        "Its logins still work, so the game can log in again.",
      ),
    verb: "Log out",
    send: () => set(player, "logout", "The player is logged out everywhere."),
  });
}

/** @param {Player} player */
function ban(player) {
  const reason = input({ required: true, maxlength: 500 });
  const until = input({ type: "datetime-local" });
  confirm({
    title: "Ban this player?",
    player,
    preview: () => [
      consequences(
        "The account can neither log in nor play, in any realm.",
        "Its saves, items and wallet stay as they are.",
      ),
      labelled("Reason, which the player is shown", reason),
      labelled("Until (UTC); leave empty for ever", until),
    ],
    verb: "Ban",
    danger: true,
    send: () =>
      set(player, "ban", "The player is banned.", {
        reason: reason.value,
        until: until.value ? `${until.value}:00Z` : null,
      }),
  });
}

/** @param {Player} player */
function unban(player) {
  confirm({
    title: "Lift the ban?",
    player,
    preview: () =>
      consequences(
        `It was given for: ${player.ban?.reason}`,
        "The account can log in and play again at once.",
      ),
    verb: "Lift ban",
    send: () => set(player, "unban", "The ban is lifted."),
  });
}

/** @param {Player} player */
function reset(player) {
  async function preview() {
    const { realms, balances } = await overviewOf(player.target);
    const size = realms.find((each) => each.realm === player.target.realm)?.bytes ?? 0;
    return [
      consequences(
        `The save (${bytes(size)}) is emptied. A copy goes to history.`,
        "Every item in the realm dies for good: a rollback will not bring them back.",
        "Pending grants close.",
        `The realm's own currencies go to zero, and account-wide ones stay. The wallet holds ${amounts(balances, count) || "nothing"}.`,
        "The player's devices drop their copies of the save.",
      ),
      labelled("Type “reset” to go on", input({ required: true, pattern: "reset" })),
    ];
  }
  confirm({
    title: "Reset this realm?",
    player,
    preview,
    verb: "Reset realm",
    danger: true,
    send: async () => ({ ...(await writeOnce("reset", player.target, {})), message: "The realm is reset." }),
  });
}
