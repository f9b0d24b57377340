import { art } from "../art/index.js";
import { game } from "../game.js";
import { records } from "../records.js";
import { levelOf, levelProgress } from "../rules/stats.js";
import { h } from "./dom.js";
import { amount, meter } from "./parts.js";

export function drawHeader() {
  const [{ save }, { wallet }] = [game, records()];
  const title = h("h1", {}, h("span", {}, save.heroName), h("small", {}, `Level ${levelOf(save)}`));
  return [
    art("hero"),
    h("div", { class: "who" }, title, meter(levelProgress(save))),
    amount("potions", save.run.potions),
    wallet && wallet.gems > 0 && amount("gems", wallet.gems),
    amount("gold", wallet && (wallet.gold ?? 0)),
  ];
}
