// The wall of banners: the server's tiles. Anyone can take one by outbidding its heat, which cools by itself.

/** @import { Tile } from "/sdk/grantlane.js" */
import { art } from "../art/index.js";
import { game } from "../game.js";
import { lane, read } from "../lane.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/effects.js";
import { amount, card, empty, heading, nameOf } from "../ui/parts.js";
import { requestButton } from "../ui/requests.js";

const STOKE = 10;
const LISTEN_MS = 60_000;

/** @type {Tile[]} */
let hottest = [];
/** @type {Tile[]} */
let held = [];

/** @type {import("./index.js").Tab} */
export const tab = { name: "Wall", icon: "banner", draw, open: look };

function look() {
  return read(listen, async () => {
    const { tiles } = await lane.tiles.page({ limit: 1000 });
    const taken = tiles.filter(({ heat }) => heat > 0);
    const cheapest = tiles.filter(({ heat }) => heat === 0).concat(taken.toReversed());
    hottest = [...new Set([...taken.slice(0, 20), ...cheapest.slice(0, 3)])];
  });
}

/** The save remembers the last loss that the player has heard of, so each is told once, on any device. */
async function listen() {
  const mine = await lane.tiles.mine({ after: game.save.lastLoss });
  held = mine.held;
  for (const { tile, to } of mine.lost.slice(-3))
    toast(`${nameOf(to)} took your banner ${tile}`, { bad: true });
  const last = mine.lost.at(-1);
  if (last) game.save.lastLoss = last.id;
}

void read(listen);
setInterval(() => held.length > 0 && read(listen), LISTEN_MS);

function draw() {
  const others = hottest.filter(({ tile }) => !held.some((each) => each.tile === tile));
  return [
    h("small", {}, "A banner costs one and a half times its heat, and heat halves every three days."),
    held.length > 0 && heading("Yours"),
    ...held.map((tile) => banner(tile, "Stoke", STOKE, () => lane.tiles.heat(tile.tile, STOKE))),
    heading("The hottest, and the cheapest"),
    // The price that the player saw is the most that they pay.
    ...others.map((tile) => banner(tile, "Take", tile.price, () => lane.tiles.take([tile.tile], tile.price))),
    hottest.length === 0 && empty("The wall shows when the server answers."),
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
  const disabled = frozen || (game.wallet.gold ?? 0) < price;
  return card(
    { key: `tile ${tile}`, picture: art("banner", heat ? "fire" : "plain"), title: `Banner ${tile}`, note },
    requestButton(
      `tile ${tile}`,
      frozen ? "Frozen" : [`${verb} `, amount("gold", price)],
      () => request().finally(look),
      { disabled },
    ),
  );
}
