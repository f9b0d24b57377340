/** @import { Item } from "../rules/save.js" */
import { game, redraw } from "../game.js";
import { lane } from "../lane.js";
import { records } from "../records.js";
import { equip, equipBest, isSpare, isUpgrade, strongestFirst } from "../rules/gear.js";
import { armorOf } from "../rules/stats.js";
import { h } from "../ui/dom.js";
import { amount, button, counted, empty, heading, itemCard } from "../ui/parts.js";
import { requestButton } from "../ui/requests.js";

/** Autoplay can fill a bag all night, and a page need not hold it all. */
const MOST_SHOWN = 40;
/** The server's limit for one request. */
const MOST_DISMANTLED = 10_000;

/** Offline, an item that is to be dismantled or hatched stays in the save for a while. Nobody may use it. */
export function usable() {
  const leaving = lane.leaving();
  return game.save.bag.filter(({ uid }) => !leaving.has(uid));
}

export const hasUpgrade = () => usable().some((item) => isUpgrade(game.save, item));

/** @type {import("./index.js").Tab} */
export const tab = { name: "Bag", icon: "bag", draw, hasNews: hasUpgrade };

function draw() {
  const gear = strongestFirst(usable().filter((item) => item.lane !== "egg"));
  const waiting = game.save.bag.filter((item) => item.lane !== "egg").length - gear.length;
  const spare = gear.filter((item) => isSpare(game.save, item));
  const kept = gear.filter((item) => !isSpare(game.save, item));
  const uids = spare.slice(0, MOST_DISMANTLED).map((item) => item.uid);
  return [
    heading("Gear", button("Equip best", wearBest, { class: "primary", disabled: !hasUpgrade() })),
    ...kept.slice(0, MOST_SHOWN).map(gearCard),
    kept.length === 0 && empty("Weapons and armor that you find land here."),
    heading(
      `Spares (${spare.length})`,
      uids.length > 0 &&
        requestButton(`dismantle ${uids[0]}`, ["Dismantle all ", pay("dismantle", uids)], () =>
          lane.dismantle(uids),
        ),
    ),
    waiting > 0 && empty(`${counted(waiting, "piece")} will be broken up when the server answers.`),
    ...spare.slice(0, MOST_SHOWN).map(gearCard),
    spare.length + waiting === 0 && empty("Gear that you have outgrown can be broken up for gold."),
    spare.length > MOST_SHOWN && empty(`And ${spare.length - MOST_SHOWN} more.`),
  ];
}

/**
 * @param {"sell" | "dismantle"} reason
 * @param {string[]} uids
 */
function pay(reason, uids) {
  const known = uids.map((uid) => records().payouts[reason][uid]).filter((each) => each !== undefined);
  return amount(
    "gold",
    known.length < uids.length ? null : known.reduce((sum, { gold = 0 }) => sum + gold, 0),
  );
}

function wearBest() {
  equipBest(game.save, lane.leaving());
  redraw();
}

/** @param {Item} item */
function gearCard(item) {
  if (item === armorOf(game.save)) return itemCard(item, h("b", { class: "better" }, "Worn"));
  const wear = () => {
    equip(game.save, item);
    redraw();
  };
  return itemCard(
    item,
    button("Equip", wear, { class: isUpgrade(game.save, item) && "primary" }),
    sellButton(item),
  );
}

/**
 * Only taking an item out of the save would not destroy it: the server would send it back.
 * @param {Item} item
 */
export function sellButton(item) {
  return requestButton(`sell ${item.uid}`, ["Sell ", pay("sell", [item.uid])], () => {
    lane.consume(item.uid, "sell");
    return lane.save();
  });
}
