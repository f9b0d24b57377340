import { confirm, consequences, writeButton } from "../../lib/confirm.js";
import { input, labelled } from "../../lib/controls.js";
import { changes, savedSince } from "./effects.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Preview } from "./effects.js" */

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

/** @param {Player} player */
function logOut(player) {
  confirm({
    title: "Log this player out everywhere?",
    about: player,
    door: "logout",
    idField: null,
    describe: () =>
      consequences(
        "Every token of the account stops working.",
        "Its logins still work, so the game can log in again.",
      ),
    verb: "Log out",
    done: () => "The player is logged out everywhere.",
  });
}

/** @param {Player} player */
function ban(player) {
  const reason = input({ required: true, pattern: ".*\\S.*", maxlength: 500, "data-rule": "Give a reason." });
  const until = input({ type: "datetime-local", "data-rule": "Give a whole date and time, or none." });
  confirm({
    title: "Ban this player?",
    about: player,
    door: "ban",
    idField: null,
    takesSeen: true,
    inputs: {
      reason: labelled("Reason, which the player is shown", reason),
      until: labelled("Until (UTC); leave empty for ever", until),
    },
    fields: () => ({ reason: reason.value.trim(), until: until.value ? `${until.value}:00Z` : null }),
    describe: () =>
      consequences(
        "The account can neither log in nor play, in any realm.",
        "Its saves, items and wallet stay as they are.",
        "This takes the place of any other ban, even a longer one.",
      ),
    verb: "Ban",
    danger: true,
    done: () => "The player is banned.",
  });
}

/** @param {Player} player */
function unban(player) {
  confirm({
    title: "Lift the ban?",
    about: player,
    door: "unban",
    idField: null,
    takesSeen: true,
    describe: () =>
      consequences(
        `It was given for: ${player.ban?.reason}`,
        "The account can log in and play again at once.",
      ),
    verb: "Lift ban",
    done: () => "The ban is lifted.",
  });
}

/** @param {Player} player */
function reset(player) {
  const word = input({ required: true, pattern: "reset", "data-rule": "Type the word “reset”, or cancel." });
  confirm({
    title: "Reset this realm?",
    about: player,
    door: "reset",
    inputs: { word: labelled("Type “reset” to go on", word) },
    describe: (/** @type {Preview<object>} */ { effects }) => [
      savedSince(player, effects),
      changes(
        effects,
        "The save is emptied, and the player's devices drop their copies of it.",
        "A copy goes to history, but a rollback brings back neither items nor currency.",
      ),
    ],
    verb: "Reset realm",
    danger: true,
    done: () => "The realm is reset.",
  });
}
