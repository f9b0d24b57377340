/** @import { Breeding } from "/sdk/grantlane.js" */
/** @import { Item } from "../rules/save.js" */
import { art } from "../art/index.js";
import { game, redraw, secondsUntil } from "../game.js";
import { lane } from "../lane.js";
import { records } from "../records.js";
import { companions } from "../rules/save.js";
import { button, card, counted, duration, empty, heading, itemCard } from "../ui/parts.js";
import { requestButton } from "../ui/requests.js";
import { usable } from "./bag.js";

/** @type {string[]} The uids of the creatures that the player has picked as parents. */
let picked = [];

export const eggs = () => usable().filter((item) => item.lane === "egg");

/** @type {import("./index.js").Tab} */
export const tab = {
  name: "Eggs",
  icon: "egg",
  draw,
  hasNews: () => eggs().length > 0 || records().breedings.some(({ ready_at }) => secondsUntil(ready_at) <= 0),
};

function draw() {
  const busy = records().breedings.flatMap(({ parents }) => parents);
  const free = [...companions(game.save), ...game.save.souls].filter(({ uid }) => !busy.includes(uid));
  const [first, second] = free.map(({ uid }) => uid).filter((uid) => picked.includes(uid));
  const hatching = game.save.bag.filter((item) => item.lane === "egg").length - eggs().length;
  return [
    heading("Eggs"),
    ...eggs().map(eggCard),
    hatching > 0 && empty(`${counted(hatching, "egg")} will hatch when the server answers.`),
    eggs().length + hatching === 0 && empty("Eggs drop in fights, and the shop sells them."),
    heading(
      "Nest",
      // The screen shows no price, so the player pays none.
      requestButton("breed", "Breed", () => lane.breed([first, second], { maxPrice: {} }), {
        class: "primary",
        disabled: !second,
      }),
    ),
    ...records().breedings.map(breedingCard),
    ...free.map(parentCard),
    empty("Pick two creatures, and they lay an egg in a minute. They go on fighting meanwhile."),
  ];
}

/** @param {Item} egg */
function eggCard(egg) {
  const element = itemCard(
    egg,
    requestButton(egg.uid, "Hatch", () => lane.hatch(egg.uid), { class: "primary" }),
  );
  element.classList.add("wobble");
  return element;
}

/** @param {Item} creature */
function parentCard(creature) {
  const { uid } = creature;
  const toggle = () => {
    picked = picked.includes(uid) ? picked.filter((each) => each !== uid) : [...picked.slice(-1), uid];
    redraw();
  };
  return itemCard(creature, button("Pick", toggle, { "aria-pressed": String(picked.includes(uid)) }));
}

/** @param {Breeding} breeding */
function breedingCard({ id, ready_at }) {
  const left = secondsUntil(ready_at);
  return card(
    {
      key: id,
      picture: art("egg"),
      grade: "nest",
      title: "A new egg",
      note: left > 0 ? `Ready in ${duration(left)}` : "Ready",
    },
    requestButton(id, "Collect", () => lane.collect(id), { class: "primary", disabled: left > 0 }),
  );
}
