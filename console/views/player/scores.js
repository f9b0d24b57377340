import { call, writeOnce } from "../../lib/api.js";
import { confirm, consequences, writeButton } from "../../lib/confirm.js";
import { inPages, pagedTable } from "../../lib/table.js";
import { badge, card, time } from "../../lib/widgets.js";

/** @import { Player } from "../../lib/player.js" */
/** @typedef {{ board: string, period: string, score: string, at: string, hidden: boolean }} Entry */

/** @param {{ player: Player }} context */
export default async function ({ player }) {
  /** @type {{ entries: Entry[] }} */
  const { entries } = await call("scores", player.target);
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
      inPages(entries),
      "This account is on no board.",
    ),
  );
}

/** @param {Player} player @param {Entry} entry */
function remove(player, { board, period, score }) {
  confirm({
    title: `Take this player off ${board}?`,
    player,
    preview: () =>
      consequences(
        `The score ${score} is deleted from the period ${period}, and those below move up.`,
        "The player's next score starts a new entry. A prize whose place is already fixed is still paid.",
      ),
    verb: "Remove",
    danger: true,
    send: async () => ({
      ...(await writeOnce("scores/remove", player.target, { board, period })),
      message: "Removed.",
    }),
  });
}
