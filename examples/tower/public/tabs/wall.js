// The wall of banners: the server's tiles. Anyone can take one by outbidding its heat, which cools by itself.

/** @import { OwnTiles, Tile } from "/sdk/grantlane.js" */
import { art } from "../art/index.js";
import { game, isPaused } from "../game.js";
import { lane, perAccount } from "../lane.js";
import { canAfford, read } from "../records.js";
import { h } from "../ui/dom.js";
import { ago, amount, card, empty, heading, nameOf } from "../ui/parts.js";
import { requestButton } from "../ui/requests.js";
import { MOST_TOASTS, toast } from "../ui/toasts.js";

const STOKE = 10;
const LISTEN_MS = 60_000;

const wall = perAccount(() => ({
  /** @type {Tile[]} */
  offered: [],
  /** @type {OwnTiles} */
  mine: { held: [], reserved: [], lost: [] },
}));

/** @type {import("./index.js").Tab} */
export const tab = {
  name: "Wall",
  icon: "banner",
  draw,
  look: () => Promise.all([listen(), browse()]),
  resume: listen,
};

async function browse() {
  const own = wall();
  let { tiles } = await lane.tiles.page({ limit: 50 });
  // Free banners come last, so only a crowded wall needs reading to its end.
  if (tiles.every(({ heat }) => heat > 0)) ({ tiles } = await lane.tiles.page({ limit: 1000 }));
  const taken = tiles.filter(({ heat }) => heat > 0);
  const cheapest = tiles.filter(({ heat }) => heat === 0).concat(taken.toReversed());
  own.offered = [...new Set([...taken.slice(0, 20), ...cheapest.slice(0, 3)])];
}

/** The save remembers the last loss that the player has heard of, so each is told once, on any device. */
async function listen() {
  const own = wall();
  own.mine = await lane.tiles.mine();
  const news = own.mine.lost.filter(({ id }) => id > (game.save.lastLoss ?? 0));
  if (news.length === 0 || own !== wall() || isPaused()) return;
  if (news.length > MOST_TOASTS)
    toast(`You lost ${news.length} banners. The Wall lists them.`, { bad: true });
  else for (const { tile, to } of news) toast(`${nameOf(to)} took your banner ${tile}`, { bad: true });
  game.save.lastLoss = news[news.length - 1].id;
}

setInterval(() => wall().mine.held.length > 0 && read(listen), LISTEN_MS);

function draw() {
  const { offered, mine } = wall();
  const { held, lost } = mine;
  const others = offered.filter(({ tile }) => !held.some((each) => each.tile === tile));
  return [
    h("small", {}, "A banner costs one and a half times its heat, and heat halves every three days."),
    held.length > 0 && heading("Yours"),
    ...held.map((tile) => banner(tile, "Stoke", STOKE, () => lane.tiles.heat(tile.tile, STOKE))),
    heading("The hottest, and the cheapest"),
    // The price that the player saw is the most that they pay.
    ...others.map((tile) => banner(tile, "Take", tile.price, () => lane.tiles.take([tile.tile], tile.price))),
    offered.length === 0 && empty("The wall shows when the server answers."),
    lost.length > 0 && heading("Taken from you"),
    ...lost.toReversed().map(({ id, tile, to, at }) =>
      card({
        key: `loss ${id}`,
        picture: art("banner"),
        title: `Lost banner ${tile}`,
        note: [h("bdi", {}, nameOf(to)), ` · ${ago(at)}`],
      }),
    ),
  ];
}

/**
 * @param {Tile} tile
 * @param {string} verb
 * @param {number} price
 * @param {() => Promise<unknown>} request
 */
function banner({ tile, holder, heat, frozen }, verb, price, request) {
  const note = heat
    ? [h("bdi", {}, nameOf(holder)), ` · heat ${Math.round(heat).toLocaleString("en")}`]
    : "Free to take";
  const disabled = frozen || !canAfford({ gold: price });
  return card(
    { key: `tile ${tile}`, picture: art("banner", heat ? "fire" : "plain"), title: `Banner ${tile}`, note },
    requestButton(`tile ${tile}`, frozen ? "Frozen" : [`${verb} `, amount("gold", price)], request, {
      disabled,
    }),
  );
}
