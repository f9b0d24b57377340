import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { refresh } from "../lib/route.js";
import { inPages, pagedTable, table } from "../lib/table.js";
import { accountLink, badge, button, card, time, twoLines } from "../lib/widgets.js";

/** @typedef {{ queue: string, waiting: number, ready_checks: number, playing: number }} Queue */
/** @typedef {{ queue: string, account_id: string, rating: number, seconds: number }} Ticket */
/**
 * @typedef {{ queue: string, made_at: string, players: string[], state: string, reports: (string | null)[],
 *   ending: string | null, result: string | null }} Match
 */

/** How a match stands or ended, and why. @type {Record<string, [label: string, cause?: string]>} */
const STANDINGS = {
  ready_check: ["ready check"],
  playing: ["in play"],
  judged: ["judged", "The game's judge ruled"],
  late: ["out of time", "A move came too late"],
  agreed: ["agreed", "The two reports fit"],
  conceded: ["resigned", "One gave up"],
  disputed: ["disputed", "The two reports did not fit"],
  overruled: ["dispute overruled", "One keeps causing disputes"],
  silence: ["no answer", "One went silent or did not report"],
  abandoned: ["abandoned", "It was never finished"],
  dodged: ["not accepted", "One declined or missed the ready check"],
};

export default async function () {
  /** @type {{ queues: Queue[], tickets: Ticket[], matches: Match[] }} */
  const { queues, tickets, matches } = await call("pvpq");
  return [
    card(
      "Queues",
      { tools: button("Refresh", refresh) },
      table(
        [
          ["Queue", (each) => h("strong", {}, each.queue), "wide"],
          ["Waiting", (each) => count(each.waiting), "number"],
          ["Ready checks", (each) => count(each.ready_checks), "number"],
          ["Matches in play", (each) => count(each.playing), "number"],
        ],
        queues,
        "game.toml declares no queues.",
      ),
    ),
    card(
      "Longest waits",
      {},
      await pagedTable(
        [
          ["Player", (ticket) => accountLink(ticket.account_id), "wide"],
          ["Queue", (ticket) => ticket.queue],
          ["Rating", (ticket) => ticket.rating, "number"],
          ["Seconds", (ticket) => count(ticket.seconds), "number"],
        ],
        inPages(tickets),
        "Nobody is waiting.",
      ),
    ),
    card(
      "Last matches",
      {},
      table(
        [
          ["Paired (UTC)", (match) => time(match.made_at)],
          ["Queue", (match) => match.queue],
          ["First player", (match) => side(match, 0)],
          ["Second player", (match) => side(match, 1)],
          ["Outcome", outcome],
        ],
        matches,
        "There has been no match.",
      ),
    ),
  ];
}

/** @param {Match} match @param {number} which */
function side({ players, reports }, which) {
  return twoLines(accountLink(players[which]), reports[which] ? `reported a ${reports[which]}` : "no report");
}

/** @param {Match} match */
function outcome({ state, ending, result }) {
  const rated = result
    ? { win: "the first won", loss: "the second won", draw: "a draw" }[result]
    : ending && "not rated";
  const [label, cause] = STANDINGS[ending ?? state] ?? [ending ?? state];
  return twoLines(
    badge(label, ending === "disputed" ? "warn" : ending ? "plain" : "info"),
    [cause, rated].filter(Boolean).join("; "),
  );
}
