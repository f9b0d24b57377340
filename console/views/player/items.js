// What the item table knows: tombs first, since they are what a player writes in about.

import { call, writeOnce } from "../../lib/api.js";
import { confirm, consequences, writeButton } from "../../lib/confirm.js";
import { textFilter } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { PAGE, pagedTable } from "../../lib/table.js";
import { tree } from "../../lib/tree.js";
import { badge, card, code, muted, time, twoLines } from "../../lib/widgets.js";

/** @import { Raw } from "../../lib/json.js" */
/** @import { Player } from "../../lib/player.js" */
/** @import { Column, Source } from "../../lib/table.js" */
/**
 * @typedef {{ uid: string, name: string | null, lane: string | null, tier: number | null, grade: string | null,
 *   origin: { source?: string, encounter?: string, at?: string }, copies?: number }} Item
 * @typedef {Item & { dead: boolean, reason: string, gone_at: string, place?: string, state?: Raw }} Tomb
 * @typedef {{ rows: Item[], pending: Item[], tombs: Tomb[], more: boolean }} Inventory
 */

// The door pages live items and tombs together, under one `more`.
const FETCHED = 500;

/** @param {{ query: URLSearchParams, player: Player }} context */
export default async function ({ query, player }) {
  const uid = query.get("uid");
  const list = inventory(player, uid);
  /** @type {Column<Item>[]} */
  const about = [
    [
      "Item",
      (item) =>
        twoLines(
          h("a", { href: player.href("overview", { uid: item.uid }), title: "Its timeline" }, nameOf(item)),
          code(item.uid),
        ),
    ],
    [
      "Kind",
      (item) =>
        item.lane === null ? muted("made by the client") : `${item.grade} ${item.lane}, tier ${item.tier}`,
    ],
  ];
  /** @type {Column<Tomb>[]} */
  const gone = [
    ...about,
    ["Why", (tomb) => [badge(tomb.reason, tomb.dead ? "plain" : "warn"), tomb.dead && muted(" dead")]],
    ["Gone (UTC)", (tomb) => twoLines(time(tomb.gone_at), tomb.place && `from ${tomb.place}`)],
    ["Actions", (tomb) => !tomb.dead && writeButton("Redeliver", () => redeliver(player, tomb)), "actions"],
  ];
  /** @type {Column<Item>[]} */
  const live = [
    ...about,
    ["State", standing],
    [
      "Origin",
      ({ origin }) =>
        twoLines([origin.source, origin.encounter].filter(Boolean).join(", "), origin.at && time(origin.at)),
    ],
  ];
  return [
    card(
      "Tombs",
      {
        about: "A missing or expired item can be sent again. A dead one cannot: grant a new one.",
        tools: textFilter("Item uid", "uid", uid),
      },
      await pagedTable(
        gone,
        list((page) => page.tombs),
        uid ? "No tomb has that uid." : "No item is gone.",
      ),
    ),
    card(
      "Held and on their way",
      {},
      await pagedTable(
        live,
        list((page) => [...page.pending, ...page.rows]),
        uid ? "No live item has that uid." : "No items.",
      ),
    ),
  ];
}

/** Both tables draw on the same answers. @param {Player} player @param {string | null} uid */
function inventory(player, uid) {
  /** @type {Inventory[]} */
  const pages = [];
  /** @template Row @param {(page: Inventory) => Row[]} pick @returns {Source<Row>} */
  return (pick) =>
    async ({ length }) => {
      while (pages.at(-1)?.more !== false && pages.flatMap(pick).length <= length + PAGE) {
        const index = pages.length;
        pages[index] = await call("inv", { ...player.target, uid, limit: FETCHED, offset: index * FETCHED });
      }
      const all = pages.flatMap(pick);
      return { rows: all.slice(length, length + PAGE), more: all.length > length + PAGE };
    };
}

/** @param {Item} item */
const nameOf = (item) => item.name ?? item.uid;

/** @param {Item} item */
function standing({ copies }) {
  if (copies === undefined) return badge("on its way", "info");
  return copies > 1 ? badge(`${copies} copies`, "warn") : badge("held", "good");
}

/** @param {Player} player @param {Tomb} tomb */
function redeliver(player, tomb) {
  confirm({
    title: `Redeliver ${nameOf(tomb)}?`,
    player,
    preview: () => preview(player, tomb),
    verb: "Redeliver",
    send: async () => ({
      ...(await writeOnce("redeliver", player.target, { uid: tomb.uid })),
      message: `${nameOf(tomb)} is on its way.`,
    }),
  });
}

/** @param {Player} player @param {Tomb} tomb */
async function preview(player, tomb) {
  // A tomb stays until its item is back, even while the server is offering it again by itself.
  /** @type {{ events: { detail: { state?: string, seq?: number } }[] }} */
  const { events } = await call("timeline", { ...player.target, uid: tomb.uid, limit: 200 });
  const offer = events.find(({ detail }) => detail.state === "pending");
  if (offer)
    throw new Error(
      `It is already on its way, in grant ${offer.detail.seq}, and arrives when the game next connects.`,
    );
  return [
    consequences(
      ["The player is offered ", code(tomb.uid), " again, with its origin, and with no expiry."],
      tomb.place ? ["It goes back to ", code(tomb.place), " if that is free."] : "It goes to a bag.",
      tomb.state ? "It comes as the save last held it:" : "It comes as it was minted.",
    ),
    tomb.state && tree(tomb.state.text),
  ];
}
