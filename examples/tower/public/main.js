import { ignoreDoubleTaps } from "/sdk/grantlane.js";
import { autoplay } from "./climb.js";
import { isPaused, redraw, screen } from "./game.js";
import { lane, laneEvents } from "./lane.js";
import { drawLoseSave } from "./lose-save.js";
import { read, readPayouts, readWallet, refresh } from "./records.js";
import { drawPanel, drawTabs, followContests, isAbsorbed, look, resumeTabs } from "./tabs/index.js";
import { drawControls } from "./ui/controls.js";
import { byId, pause, show } from "./ui/dom.js";
import { drawHeader } from "./ui/header.js";
import { showStage } from "./ui/stage.js";

/** How soon the screen shows what support or another player has done. */
const LOOK_MS = 10_000;

let account = lane.account.id;

screen.addEventListener("draw", () => {
  if (lane.account.id && lane.account.id !== account) {
    account = lane.account.id;
    byId("panel").replaceChildren();
    catchUp();
  }
  followContests();
  showStage();
  show(byId("header"), drawHeader());
  show(byId("controls"), drawControls());
  show(byId("lose-save"), drawLoseSave());
  show(byId("tabs"), drawTabs());
  show(byId("panel"), drawPanel());
  byId("panel").inert = isPaused();
  document.body.classList.toggle("absorbed", isAbsorbed());
});

// Countdowns move, and autoplay starts again after a pause.
function tick() {
  autoplay();
  redraw();
}

function catchUp() {
  void refresh();
  void resumeTabs();
}

async function keepLooking() {
  for (;;) {
    await pause(LOOK_MS);
    if (!document.hidden) await read(readWallet, look);
  }
}

laneEvents.addEventListener("reward", () => read(readWallet, readPayouts));
laneEvents.addEventListener("resumed", catchUp);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
ignoreDoubleTaps();
tick();
setInterval(tick, 1000);
catchUp();
void keepLooking();
