import { call, ifPresent } from "../../lib/api.js";
import { count, signed } from "../../lib/format.js";
import { table } from "../../lib/table.js";
import { card, facts, muted, playerCell, time } from "../../lib/widgets.js";

/** @import { Player } from "../../lib/player.js" */
/** @typedef {{ ladder: string, rating: number, deviation: number, games: number, wins: number }} Rating */
/** @typedef {{ at: string, player: { account_id: string, name: string | null } | null, winner: string, rating_change: number | null }} Fight */
/**
 * @typedef {{ hidden_rating: number | null, hidden_deviation: number | null, taken_at: string | null,
 *   units: { id: string | null, gear: string[], stats: Record<string, number> }[], attacks: Fight[], defences: Fight[] }} Dossier
 */

/** @param {{ player: Player }} context */
export default async function ({ player }) {
  /** @type {[{ ratings: Rating[] }, Dossier | null]} */
  const [{ ratings }, arena] = await Promise.all([
    call("ratings", player.target),
    ifPresent(call("arena", player.target)),
  ]);
  return [
    card(
      "Ratings",
      { about: "As the player sees them." },
      table(
        [
          ["Ladder", (each) => each.ladder, "wide"],
          ["Rating", (each) => each.rating, "number"],
          ["Deviation", (each) => each.deviation, "number"],
          ["Games", (each) => count(each.games), "number"],
          ["Wins", (each) => count(each.wins), "number"],
        ],
        ratings,
        "This account has played no rated game.",
      ),
    ),
    arena && [
      defence(arena),
      fights("Attacks", arena.attacks, "attacker"),
      fights("Defences", arena.defences, "defender"),
    ],
  ];
}

/** @param {Dossier} arena */
function defence({ hidden_rating, hidden_deviation, taken_at, units }) {
  return card(
    "Arena defence",
    { about: "No player is shown its rating." },
    taken_at &&
      facts([
        ["Hidden rating", `${hidden_rating} ± ${hidden_deviation}`],
        ["Team as of (UTC)", time(taken_at)],
      ]),
    table(
      [
        ["Unit", (unit) => unit.id ?? muted("no id")],
        ["Gear", (unit) => unit.gear.join(", ") || muted("none")],
        [
          "Stats",
          (unit) =>
            Object.entries(unit.stats)
              .map(([name, value]) => `${name} ${count(value)}`)
              .join(", "),
          "wide",
        ],
      ],
      units,
      "This account has no defence.",
    ),
  );
}

/** @param {string} title @param {Fight[]} rows @param {string} own */
function fights(title, rows, own) {
  return card(
    title,
    {},
    table(
      [
        ["When (UTC)", (fight) => time(fight.at)],
        ["Against", (fight) => (fight.player ? playerCell(fight.player) : muted("a banned player")), "wide"],
        ["Result", (fight) => (fight.winner === own ? "won" : "lost")],
        [
          "Rating",
          ({ rating_change }) => (rating_change === null ? muted("—") : signed(rating_change)),
          "number",
        ],
      ],
      rows,
      "None in the last 30 days.",
    ),
  );
}
