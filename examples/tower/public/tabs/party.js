/** @import { Creature, Member } from "../rules/save.js" */
import { fighterArt } from "../art/index.js";
import { game, redraw } from "../game.js";
import { enlist, rest, strongestFirst, wouldHelp } from "../rules/gear.js";
import { companions, NAME_LENGTH, PARTY_SIZE } from "../rules/save.js";
import { armorOf, attackOf, elementOf, healthOf, masteryOf } from "../rules/stats.js";
import { h } from "../ui/dom.js";
import { button, card, empty, heading, itemCard } from "../ui/parts.js";
import { field } from "../ui/requests.js";
import { sellButton } from "./bag.js";

/** @type {import("./index.js").Tab} */
export const tab = {
  name: "Party",
  icon: "hero",
  draw,
  hasNews: () => game.save.souls.some((soul) => wouldHelp(game.save, soul)),
};

function draw() {
  const { save } = game;
  return [
    nameForm(),
    heading(`Party · ${healthOf(save)} health`),
    heroCard(),
    ...companions(save).map(companionCard),
    save.party.length < PARTY_SIZE && empty("There is room for a creature. They hatch from eggs."),
    save.souls.length > 0 && heading("Resting"),
    ...strongestFirst(save.souls).map(soulCard),
  ];
}

function nameForm() {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
    game.save.heroName = String(form.get("name")).trim() || game.save.heroName;
    redraw();
  }
  const { heroName } = game.save;
  return h(
    "form",
    { class: "row", "data-key": heroName, onsubmit },
    field("Your hero's name", {
      name: "name",
      value: heroName,
      maxlength: `${NAME_LENGTH}`,
      autocomplete: "off",
    }),
    h("button", {}, "Rename"),
  );
}

/** @param {Member} member */
function strength(member) {
  const element = elementOf(member);
  const facts = [
    `${attackOf(game.save, member)} attack`,
    element !== "plain" && element,
    member.weapon?.name,
  ];
  return facts.filter(Boolean).join(" · ");
}

function heroCard() {
  const { save } = game;
  const [hero] = save.party;
  const facts = [strength(hero), masteryOf(save) > 0 && `mastery ${masteryOf(save)}`, armorOf(save)?.name];
  return card({
    key: "hero",
    picture: fighterArt(hero),
    title: save.heroName,
    note: facts.filter(Boolean).join(" · "),
  });
}

/** @param {Creature} creature */
function companionCard(creature) {
  const { uid: key, grade, name: title } = creature;
  const leave = () => {
    rest(game.save, creature);
    redraw();
  };
  return card(
    { key, grade, title, picture: fighterArt(creature), note: strength(creature) },
    button("Rest", leave),
  );
}

/** @param {Creature} soul */
function soulCard(soul) {
  const join = () => {
    enlist(game.save, soul);
    redraw();
  };
  return itemCard(
    soul,
    button("Join", join, { class: wouldHelp(game.save, soul) && "primary" }),
    sellButton(soul),
  );
}
