// The server keeps every board in order by itself. This only reads them.

/** @import { BoardEntry, BoardPage, Standing } from "/sdk/grantlane.js" */
import { game, redraw, secondsUntil } from "../game.js";
import { lane, perAccount } from "../lane.js";
import { read } from "../records.js";
import { h } from "../ui/dom.js";
import { button, duration, empty, nameOf, ordinal } from "../ui/parts.js";

/** By name in game.toml. */
const BOARDS = {
  climbers: ["This week", "Each win scores its floor. The best hundred get a prize on Monday."],
  arena: ["Arena", "This season's rating in the arena."],
  duels: ["Duels", "This season's rating in live duels."],
  floors: ["Floors", "The highest floor cleared. Whoever got there first leads."],
  summit: ["Summit", "Wins at the summit, each worth half as much after three days."],
  stars: ["Stars", "Health left after a floor, from 1 to 5 stars. A newcomer starts at 4.2."],
};

let chosen = "climbers";
const ranks = perAccount(() => ({
  /** @type {{board: string, top: BoardPage, near: Standing} | null} */
  shown: null,
}));

/** @type {import("./index.js").Tab} */
export const tab = { name: "Ranks", icon: "cup", draw, look };

async function look() {
  const [own, board] = [ranks(), chosen];
  const [top, near] = await Promise.all([lane.boards.page(board), lane.boards.around(board, { limit: 3 })]);
  own.shown = { board, top, near };
}

/** @param {string} board */
function choose(board) {
  chosen = board;
  redraw();
  return read(look);
}

function draw() {
  const choices = Object.entries(BOARDS).map(([board, [title]]) =>
    button(title, () => choose(board), { "aria-pressed": String(board === chosen) }),
  );
  const note = Object.entries(BOARDS).find(([board]) => board === chosen)?.[1][1];
  return [h("div", { class: "choices", "data-rapid": true }, choices), h("small", {}, note), ...entries()];
}

function entries() {
  const { shown } = ranks();
  if (shown?.board !== chosen)
    return [empty(game.status.state === "offline" ? "Boards need the server." : "…")];
  const { top, near } = shown;
  const below = near.entries.filter(({ rank }) => rank > top.entries.length);
  const place = near.me
    ? `You are ${ordinal(near.me.rank)} of ${near.total.toLocaleString("en")}.`
    : "You are not on it yet.";
  return [
    h("p", {}, place, top.ends_at && ` It ends in ${duration(secondsUntil(top.ends_at))}.`),
    ...[top.entries, below].map((part) =>
      h(
        "ol",
        { class: "ranks" },
        part.map((entry) => line(entry, near.me)),
      ),
    ),
  ];
}

/**
 * @param {BoardEntry} entry
 * @param {BoardEntry | null} me
 */
function line(entry, me) {
  return h(
    "li",
    { "aria-current": entry.account_id === me?.account_id && "true" },
    h("small", {}, String(entry.rank)),
    h("span", {}, h("bdi", {}, nameOf(entry))),
    h("b", {}, spelled(entry.score)),
  );
}

/** @param {string} score The server gives a huge one with an exponent, since it may not fit in a number. */
const spelled = (score) =>
  score.includes("e")
    ? score.replace(/(\.\d\d)\d+/, "$1")
    : Number(score).toLocaleString("en", { maximumFractionDigits: 2 });
