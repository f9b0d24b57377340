/** @import { Breeding } from "/sdk/grantlane.js" */
/** @import { Item } from "../rules/save.js" */
import { art } from "../art/index.js";
import { game, redraw, secondsUntil } from "../game.js";
import { lane } from "../lane.js";
import { companions } from "../rules/save.js";
import { button, card, duration, empty, heading, itemCard } from "../ui/parts.js";
import { requestButton } from "../ui/requests.js";

/** @type {string[]} The uids of the creatures that the player has picked as parents. */
let picked = [];

const eggs = () => game.save.bag.filter((item) => item.lane === "egg");

/** @type {import("./index.js").Tab} */
export const tab = {
  name: "Eggs",
  icon: "egg",
  draw,
  hasNews: () => eggs().length > 0 || game.breedings.some(({ ready_at }) => secondsUntil(ready_at) <= 0),
};

function draw() {
  const busy = game.breedings.flatMap(({ parents }) => parents);
  const free = [...companions(game.save), ...game.save.souls].filter(({ uid }) => !busy.includes(uid));
  const [first, second] = free.map(({ uid }) => uid).filter((uid) => picked.includes(uid));
  return [
    heading("Eggs"),
    ...eggs().map(eggCard),
    eggs().length === 0 && empty("Eggs drop in fights, and the shop sells them."),
    heading(
      "Nest",
      requestButton("breed", "Breed", () => lane.breed([first, second]), {
        class: "primary",
        disabled: !second,
      }),
    ),
    ...game.breedings.map(breedingCard),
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
