// A live match. `find` joins the queue and polls; the game asks the player, and sends turns and its report.

/** @import { Match, Rating, Settled, Ticket } from "/sdk/grantlane.js" */
import { art } from "../art/index.js";
import { redraw } from "../game.js";
import { attempt, lane, read } from "../lane.js";
import { dueReport, MOST, standingOf } from "../rules/torches.js";
import { h } from "../ui/dom.js";
import { button, empty, heading, nameOf } from "../ui/parts.js";
import { requestButton } from "../ui/requests.js";

/** After this long without the opponent's move, the player may claim the win. */
const PATIENCE_MS = 45_000;

/** @type {Rating | null} */
let record = null;
/** @type {{stop: AbortController, ticket?: Ticket, answer?: (yes: boolean) => void} | null} */
let search = null;
/** @type {Match | null} */
let match = null;
let changedAt = 0;

/** @type {import("./index.js").Tab} */
export const tab = {
  name: "Duel",
  icon: "torch",
  draw,
  open: look,
  hasNews: () => search?.ticket?.status === "ready_check" || (match !== null && !match.state.settled),
};

function look() {
  return read(async () => {
    const { duel } = await lane.pvp.queues();
    record = duel.record;
    if (duel.ticket?.status === "matched" && !match && !search) void find();
  });
}

async function find() {
  /** @type {NonNullable<typeof search>} */
  const own = (search = { stop: new AbortController() });
  match = null;
  redraw();
  await attempt(async () => {
    match = await lane.pvp.find("duel", {
      signal: own.stop.signal,
      onTicket: (ticket) => ((own.ticket = ticket), redraw()),
      onReadyCheck: () => new Promise((resolve) => (own.answer = resolve)),
      onChange: follow,
    });
    follow();
  });
  search = null;
  redraw();
}

function follow() {
  changedAt = performance.now();
  redraw();
  if (!match) return;
  const own = match;
  const result = dueReport(own.state);
  if (result) void attempt(() => own.report(result));
  if (own.state.settled) void look();
}

function draw() {
  if (match) return drawMatch(match);
  const rating = heading(record ? `Rating ${record.rating} · ${record.wins} of ${record.games} won` : "Duel");
  const rules = h(
    "small",
    {},
    "Take turns to put out one to three torches. Whoever puts out the last one wins.",
  );
  if (!search) return [rating, rules, button("Find a duel", find, { class: "primary" })];
  const { stop, ticket } = search;
  const cancel = button("Cancel", () => stop.abort());
  if (ticket?.status !== "ready_check")
    return [rating, empty("Looking for an opponent… A private window makes one."), cancel];
  if (ticket.accepted) return [rating, empty("Waiting for the other player…"), cancel];
  return [
    rating,
    empty(`An opponent is here. ${Math.ceil(ticket.seconds ?? 0)} s to accept.`),
    button("Accept", () => search?.answer?.(true), { class: "primary" }),
    button("Decline", () => stop.abort()),
  ];
}

/** @param {Match} own */
function drawMatch(own) {
  const { opponent, side, report, settled } = own.state;
  const { left, toMove } = standingOf(own.state);
  const top = [
    h("p", {}, "Against ", h("bdi", {}, nameOf(opponent))),
    h(
      "div",
      { class: "torches", role: "img", "aria-label": `${left} torches` },
      Array.from({ length: left }, () => art("torch")),
    ),
  ];
  if (settled)
    return [
      ...top,
      h("p", { class: "verdict" }, verdictOf(settled)),
      button("Find a duel", find, { class: "primary" }),
    ];
  if (report || left === 0) return [...top, empty("Waiting for the other player's report…")];
  const resign = requestButton("report", "Resign", () => own.report("loss"));
  if (toMove !== side) {
    const isLate = performance.now() - changedAt > PATIENCE_MS;
    return [
      ...top,
      empty("Their turn…"),
      isLate ? requestButton("report", "Claim the win", () => own.report("win")) : resign,
    ];
  }
  const counts = Array.from({ length: Math.min(MOST, left) }, (_, index) => index + 1);
  const moves = counts.map((count) =>
    requestButton("turn", `Put out ${count}`, () => own.send({ count }), { class: "primary" }),
  );
  return [...top, h("div", { class: "choices" }, moves), resign];
}

/** @param {Settled} settled */
function verdictOf({ result, rating_change: change }) {
  if (!result) return "The duel did not count.";
  return `${{ win: "You won", loss: "You lost", draw: "A draw" }[result]}. Rating ${change < 0 ? "−" : "+"}${Math.abs(change)}.`;
}
