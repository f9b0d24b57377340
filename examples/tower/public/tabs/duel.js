// A live match. `find` joins the queue and polls, and the server's rules.py judges. The game asks and shows.

/** @import { Match, Rating, Settled, Ticket } from "/sdk/grantlane.js" */
import { art } from "../art/index.js";
import { game, isPaused, redraw } from "../game.js";
import { lane, perAccount } from "../lane.js";
import { read } from "../records.js";
import { MOST, torchesLeft } from "../rules/torches.js";
import { ask } from "../ui/ask.js";
import { Countdown } from "../ui/clock.js";
import { h, pause } from "../ui/dom.js";
import { button, counted, empty, heading, nameOf, signed } from "../ui/parts.js";
import { moveButton, requestButton } from "../ui/requests.js";
import { complain, toast } from "../ui/toasts.js";

const LEAVE_MS = 3000;

/** @type {Partial<Record<Settled["ending"], [won: string, lost: string]>>} */
const CAUSES = {
  conceded: ["They resigned.", "You resigned."],
  late: ["Their time ran out.", "Your time ran out."],
  silence: ["They went away.", "You were away for too long."],
};

const duel = perAccount(() => ({
  /** @type {Rating | null} */
  record: null,
  /** @type {{stop: AbortController, over: Promise<void>} | null} */
  search: null,
  /** @type {Ticket | null} */
  ticket: null,
  /** @type {Match | null} */
  match: null,
  clock: new Countdown(),
}));

export const isDuelling = () => duel().match?.state.settled === null;

export function isOwnTurn() {
  const state = duel().match?.state;
  return state !== undefined && state.to_move === state.side;
}

/** @type {import("./index.js").Tab} */
export const tab = {
  name: "Duel",
  icon: "torch",
  draw,
  look,
  resume: look,
  hasNews: isDuelling,
  contest: () => duel().match,
};

async function look() {
  const own = duel();
  const { record, ticket } = (await lane.pvp.queues()).duel;
  own.record = record;
  if (!ticket || own.search || isPaused() || (ticket.match && ticket.match === own.match?.state.match))
    return;
  const isUntold = ticket.match !== null && ticket.match !== game.save.lastDuel;
  if (isUntold || ticket.status === "queued" || ticket.status === "ready_check") start(lane.pvp.resume);
}

/** @param {typeof lane.pvp.find} seek */
function start(seek) {
  const [own, stop] = [duel(), new AbortController()];
  // A ready check is withdrawn when the other player dodges it, or the search ends.
  let asking = new AbortController();
  const seeking = seek("duel", {
    signal: stop.signal,
    onTicket(ticket) {
      if (ticket.status !== "ready_check") asking.abort();
      if (ticket.status === "expired" && own.ticket) toast("You are no longer in the queue.", { bad: true });
      own.ticket = ticket;
      redraw();
    },
    onReadyCheck: () => askIfReady((asking = new AbortController()).signal),
    onChange: redraw,
  });
  const over = seeking
    .then((match) => {
      own.match = match;
      void match?.ended.then((settled) => settled && tellEnd(match));
    }, complain)
    .finally(() => {
      asking.abort();
      own.search = null;
      redraw();
    });
  Object.assign(own, { search: { stop, over }, ticket: null, match: null });
  redraw();
}

/** @param {AbortSignal} withdrawn */
async function askIfReady(withdrawn) {
  const [own, { title }] = [duel(), document];
  const words = () => [
    own.ticket && own.clock.set(own.ticket, own.ticket.seconds ?? 0).draw(),
    h("p", {}, "If you decline, or let the time run out, you must wait before you can queue again."),
  ];
  document.title = "An opponent is here!";
  const answer = await ask("An opponent is here", words, ["Accept", "Decline"], withdrawn);
  document.title = title;
  return answer === "Accept";
}

/**
 * The save remembers that it was told, so a duel that ended while the game was closed is told once too.
 * @param {Match} match
 */
function tellEnd(match) {
  if (match !== duel().match) return;
  game.save.lastDuel = match.state.match;
  toast(`The duel against ${nameOf(match.state.opponent)} is over.`);
  void read(look);
}

/** A ticket that is left behind could meet a ready check, and be penalised for missing it. */
export async function leaveQueue() {
  const { search } = duel();
  search?.stop.abort();
  if (search) await Promise.race([search.over, pause(LEAVE_MS)]);
}

const findButton = () =>
  button("Find a duel", () => start(lane.pvp.find), { class: "primary weighty", "data-key": "find" });

function draw() {
  const { record, search, ticket, match, clock } = duel();
  if (match) return drawMatch(match);
  const top = [
    heading(record ? `Rating ${record.rating} · ${record.wins} of ${record.games} won` : "Duel"),
    h("small", {}, "Take turns to put out one to three torches. Whoever puts out the last one wins."),
  ];
  if (!search) return [...top, findButton()];
  if (ticket?.status === "ready_check") {
    const words = ticket.accepted ? "Waiting for the other player " : "An opponent is here ";
    return [...top, h("p", { class: "empty" }, words, clock.set(ticket, ticket.seconds ?? 0).draw())];
  }
  return [
    ...top,
    empty("Looking for an opponent… A private window makes one."),
    button("Cancel", () => (search.stop.abort(), redraw()), { disabled: search.stop.signal.aborted }),
  ];
}

/** @param {Match} match */
function drawMatch(match) {
  const { state } = match;
  const left = torchesLeft(state);
  const top = [
    h("p", {}, "Against ", h("bdi", {}, nameOf(state.opponent))),
    h(
      "div",
      { class: "torches", role: "img", "aria-label": counted(left, "torch", "torches") },
      Array.from({ length: left }, () => art("torch")),
    ),
  ];
  if (state.settled) {
    const back = button("Back", () => ((duel().match = null), redraw()), {
      class: "weighty",
      "data-key": "back",
    });
    return [...top, h("p", { class: "verdict" }, verdictOf(state.settled)), findButton(), back];
  }
  // Every button keeps its place from turn to turn, so that none slides under a finger.
  const moves = Array.from({ length: MOST }, (_, index) =>
    moveButton(`Put out ${index + 1}`, () => match.send({ count: index + 1 }), {
      class: "primary",
      disabled: !isOwnTurn() || index >= left,
    }),
  );
  const clock = duel().clock.set(state, state.move_seconds ?? 0);
  return [
    ...top,
    h("p", { class: "turn" }, isOwnTurn() ? "Your turn " : "Their turn ", clock.draw()),
    h("div", { class: "choices" }, moves),
    requestButton("resign", "Resign", () => resign(match)),
  ];
}

/** @param {Match} match */
async function resign(match) {
  const ended = new AbortController();
  void match.ended.then(() => ended.abort());
  const words = () => [h("p", {}, "The duel counts as lost.")];
  if ((await ask("Resign?", words, ["Play on", "Give up"], ended.signal)) === "Give up")
    await match.report("loss");
}

/** @param {Settled} settled */
function verdictOf({ ending, result, rating_change: change }) {
  if (!result) return "The duel did not count.";
  const outcome = { win: "You won.", loss: "You lost.", draw: "A draw." }[result];
  const cause = CAUSES[ending]?.[result === "win" ? 0 : 1];
  return [outcome, cause, `Rating ${signed(change)}.`].filter(Boolean).join(" ");
}
