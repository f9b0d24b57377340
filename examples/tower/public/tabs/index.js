// A tab is a file in this folder, named in TABS.

/** @import { Reader } from "../records.js" */
/** @import { Child } from "../ui/dom.js" */
import { art } from "../art/index.js";
import { redraw } from "../game.js";
import { read, readers, refresh } from "../records.js";
import { byId } from "../ui/dom.js";
import { button } from "../ui/parts.js";

/**
 * @typedef {object} Tab
 * @property {string} name A short word: a phone has room for nine.
 * @property {string} icon A picture's name in art/.
 * @property {() => Child[]} draw Called after every change, so it only reads.
 * @property {() => unknown} [open] Called when the player turns to the tab.
 * @property {Reader} [look] Reads what it shows: on opening, after a request, and every few seconds while it is open.
 * @property {Reader} [resume] Picks up what was under way: at the start, on coming back, and for another account.
 * @property {() => boolean} [hasNews] Whether to mark it with a dot.
 * @property {() => object | null} [contest] What is being played on it. A new one brings the tab up, and fills a phone.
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

/** @type {WeakSet<object>} */
const broughtUp = new WeakSet();

export const look = () => current.look?.();
readers.push(look);

export const resumeTabs = () => read(...TABS.flatMap(({ tab }) => tab.resume ?? []));

export const isAbsorbed = () => Boolean(current.contest?.());

export function followContests() {
  for (const { tab } of TABS) {
    const contest = tab.contest?.();
    if (!contest || broughtUp.has(contest)) continue;
    broughtUp.add(contest);
    if (tab !== current) choose(tab);
  }
}

/** @param {Tab} tab */
function choose(tab) {
  current = tab;
  byId("panel").replaceChildren();
}

/** @param {Tab} tab */
function turnTo(tab) {
  choose(tab);
  tab.open?.();
  redraw();
  // On a narrow screen the panel is under the fight.
  if (matchMedia("(max-width: 799px)").matches) byId("panel").scrollIntoView();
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
