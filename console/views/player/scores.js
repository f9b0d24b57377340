import { call } from "../../lib/api.js";
import { confirm, consequences, writeButton } from "../../lib/confirm.js";
import { inPages, pagedTable } from "../../lib/table.js";
import { badge, card, time } from "../../lib/widgets.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Preview } from "./effects.js" */
/** @typedef {{ board: string, period: string, score: string, at: string, hidden: boolean }} Entry */

/** @param {{ player: Player }} context */
export default async function ({ player }) {
  return card(
    "Scores",
    { about: "The account's entry on each board, in every period that is kept." },
    await pagedTable(
      [
        ["Board", ({ board, hidden }) => [board, hidden && [" ", badge("hidden by a ban", "warn")]], "wide"],
        ["Period", (entry) => entry.period],
        ["Score", (entry) => entry.score, "number"],
        ["Last moved (UTC)", (entry) => time(entry.at)],
        ["Actions", (entry) => writeButton("Remove", () => remove(player, entry), "danger"), "actions"],
      ],
      inPages(await scoresOf(player)),
      "This account is on no board.",
    ),
  );
}

/** @param {Player} player @param {Entry} entry */
function remove(player, { board, period }) {
  /** @param {Preview<{ removed: boolean }>} preview */
  async function describe({ answer }) {
    const entry = (await scoresOf(player)).find((each) => each.board === board && each.period === period);
    if (!answer.removed || !entry) throw new Error("The player is no longer on this board in this period.");
    return consequences(
      `The score ${entry.score} is deleted from the period ${period}, and those below move up.`,
      "The player's next score starts a new entry. A prize whose place is already fixed is still paid.",
    );
  }

  confirm({
    title: `Take this player off ${board}?`,
    about: player,
    door: "scores/remove",
    fields: () => ({ board, period }),
    describe,
    verb: "Remove",
    danger: true,
    done: ({ removed }) => (removed ? "Removed." : "The entry was already gone."),
  });
}

/** @param {Player} player */
async function scoresOf(player) {
  /** @type {{ entries: Entry[] }} */
  const { entries } = await call("scores", player.target);
  return entries;
}
