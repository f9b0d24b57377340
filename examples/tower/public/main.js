import { autoplay } from "./climb.js";
import { isPaused, redraw, screen } from "./game.js";
import { refresh } from "./lane.js";
import { drawLoseSave } from "./lose-save.js";
import { drawPanel, drawTabs } from "./tabs/index.js";
import { drawControls } from "./ui/controls.js";
import { byId, show } from "./ui/dom.js";
import { drawHeader } from "./ui/header.js";
import { showStage } from "./ui/stage.js";

screen.addEventListener("draw", () => {
  showStage();
  show(byId("header"), drawHeader());
  show(byId("controls"), drawControls());
  show(byId("lose-save"), drawLoseSave());
  show(byId("tabs"), drawTabs());
  show(byId("panel"), drawPanel());
  byId("panel").inert = isPaused();
});

// Countdowns move, and autoplay starts again after a pause.
function tick() {
  autoplay();
  redraw();
}

tick();
setInterval(tick, 1000);
void refresh();
