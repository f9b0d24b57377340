// A tab is a file in this folder, named in TABS.

/** @import { Child } from "../ui/dom.js" */
import { art } from "../art/index.js";
import { redraw } from "../game.js";
import { refresh } from "../lane.js";
import { byId } from "../ui/dom.js";
import { button } from "../ui/parts.js";

/**
 * @typedef {object} Tab
 * @property {string} name A short word: a phone has room for nine.
 * @property {string} icon A picture's name in art/.
 * @property {() => Child[]} draw Called after every change, so it only reads.
 * @property {() => unknown} [open] Called when the player turns to the tab.
 * @property {() => boolean} [hasNews] Whether to mark it with a dot.
 */

/** @type {{tab: Tab}[]} */
const TABS = await Promise.all([
  import("./bag.js"),
  import("./party.js"),
  import("./eggs.js"),
  import("./shop.js"),
  import("./arena.js"),
  import("./duel.js"),
  import("./ranks.js"),
  import("./wall.js"),
  import("./account.js"),
]);

let current = TABS[0].tab;

/** @param {Tab} tab */
function turnTo(tab) {
  current = tab;
  byId("panel").replaceChildren();
  tab.open?.();
  redraw();
  byId("panel").scrollIntoView({ block: "nearest" });
  void refresh();
}

export function drawTabs() {
  return TABS.map(({ tab }) =>
    button([art(tab.icon), tab.name], () => turnTo(tab), {
      class: tab.hasNews?.() && "news",
      "aria-current": tab === current && "page",
    }),
  );
}

export const drawPanel = () => current.draw();
