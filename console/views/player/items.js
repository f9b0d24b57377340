// What the item table knows: tombs first, since they are what a player writes in about.

import { call } from "../../lib/api.js";
import { confirm, writeButton } from "../../lib/confirm.js";
import { textFilter } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { PAGE, pagedTable } from "../../lib/table.js";
import { tree } from "../../lib/tree.js";
import { badge, card, code, muted, time, twoLines } from "../../lib/widgets.js";
import { changes } from "./effects.js";

/** @import { Raw } from "../../lib/json.js" */
/** @import { Player } from "../../lib/player.js" */
/** @import { Column, Source } from "../../lib/table.js" */
/** @import { Preview } from "./effects.js" */
/**
 * @typedef {{ uid: string, name: string | null, lane: string | null, tier: number | null, grade: string | null,
 *   origin: { source?: string, encounter?: string, at?: string }, copies?: number }} Item
 * @typedef {Item & { dead: boolean, reason: string, gone_at: string, on_its_way: boolean, place?: string, state?: Raw }} Tomb
 * @typedef {{ rows: Item[], pending: Item[], tombs: Tomb[], more: boolean }} Inventory
 */

// The door pages live items and tombs together, under one `more`.
const FETCHED = 500;

/** @param {{ query: URLSearchParams, player: Player }} context */
export default async function ({ query, player }) {
  const search = query.get("search");
  const list = inventory(player, search);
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
    h("div", { class: "tools" }, textFilter("Item name or uid", "search", search)),
    card(
      "Tombs",
      { about: "A missing or expired item can be sent again. A dead one cannot: grant a new one." },
      await pagedTable(
        gone,
        list((page) => page.tombs.filter((tomb) => !tomb.on_its_way)),
        search ? "No tomb matches." : "No item is gone.",
      ),
    ),
    card(
      "Held and on their way",
      {},
      await pagedTable(
        live,
        list((page) => [...page.tombs.filter((tomb) => tomb.on_its_way), ...page.pending, ...page.rows]),
        search ? "No live item matches." : "No items.",
      ),
    ),
  ];
}

/** Both tables draw on the same answers. @param {Player} player @param {string | null} search */
function inventory(player, search) {
  /** @type {Inventory[]} */
  const pages = [];
  /** @template Row @param {(page: Inventory) => Row[]} pick @returns {Source<Row>} */
  return (pick) =>
    async ({ length }) => {
      while (pages.at(-1)?.more !== false && pages.flatMap(pick).length <= length + PAGE) {
        const index = pages.length;
        pages[index] = await call("inv", {
          ...player.target,
          search,
          limit: FETCHED,
          offset: index * FETCHED,
        });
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
  /** @param {Preview<{ grant: { items: { place?: string, state?: Raw }[] } }>} preview */
  function describe({ answer, effects }) {
    const [{ place, state }] = answer.grant.items;
    return [
      changes(
        effects,
        "It keeps its uid and its origin, and the offer does not expire.",
        place ? ["It goes back to ", code(place), " if that is free."] : "It goes to a bag.",
        state ? "It comes as the save last held it:" : "It comes as it was minted.",
      ),
      state && tree(state.text),
    ];
  }

  confirm({
    title: `Redeliver ${nameOf(tomb)}?`,
    about: player,
    door: "redeliver",
    fields: () => ({ uid: tomb.uid }),
    describe,
    verb: "Redeliver",
    done: () => `${nameOf(tomb)} is on its way.`,
  });
}
