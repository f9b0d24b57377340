/** The ready-made choice between two saves. */

import type { Choice, Conflict, Difference, State } from "../machine/types.js";
import { element, mount } from "./dom.js";
import { dateText, labelFor, reasonFor, timeAgo, valueText } from "./wording.js";

const CSS = `
dialog { width: min(600px, 100vw - 24px); max-width: none; max-height: calc(100dvh - 24px); padding: 24px;
  border: 1px solid var(--line); border-radius: 18px; color: var(--ink); background: var(--paper);
  box-shadow: 0 20px 60px #0006; }
dialog::backdrop { background: #0b0e14b3; }
h2 { margin: 0; font-size: 21px; line-height: 1.25; outline: none; }
h3 { margin: 0; font-size: 16px; }
p { margin: 6px 0 0; color: var(--soft); overflow-wrap: anywhere; }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 12px; margin-top: 18px; }
section { display: flex; flex-direction: column; min-width: 0; padding: 16px; border: 1px solid var(--line);
  border-radius: 14px; background: var(--card); }
section p { margin-top: 2px; font-size: 13px; }
time { display: block; }
dl { flex: 1; margin: 10px 0 12px; }
dl div { display: flex; justify-content: space-between; gap: 12px; padding: 6px 0; border-top: 1px solid var(--line); }
dt { flex: none; max-width: 50%; color: var(--soft); overflow-wrap: anywhere; }
dd { min-width: 0; margin: 0; text-align: end; overflow-wrap: anywhere; unicode-bidi: isolate; }
.differs dd { font-weight: 700; }
@media (max-width: 520px) {
  dialog { padding: 18px 16px; }
  .sides { grid-template-columns: 1fr; margin-top: 14px; }
  section { padding: 14px; }
}
`;

const SIDES = {
  mine: { name: "On this device", button: "Keep this device's save" },
  theirs: { name: "In the cloud", button: "Keep the cloud save" },
};

/** The dialog stays until `signal` aborts. */
export function askPlayer(conflict: Conflict<State>, signal: AbortSignal): Promise<Choice> {
  return new Promise((choose) => {
    if (signal.aborted) return;
    const dialog = element(
      "dialog",
      { part: "dialog", "aria-labelledby": "title", "aria-describedby": "why" },
      // The focus starts on no button, so a key that was meant for the game chooses nothing.
      element("h2", { id: "title", tabindex: "-1", autofocus: "" }, "Which save do you want to keep?"),
      element("p", { id: "why" }, `${reasonFor(conflict)} The save that you keep replaces the other.`),
      element("div", { class: "sides" }, side(conflict, "mine", choose), side(conflict, "theirs", choose)),
    );
    // Nothing is saved until the player chooses, so Escape does not dismiss it.
    dialog.oncancel = (event) => event.preventDefault();
    dialog.onclose = () => signal.aborted || dialog.showModal();
    // A game's own key handlers often cancel Space and Enter.
    dialog.onkeydown = dialog.onkeyup = (event) => event.stopPropagation();
    signal.addEventListener("abort", () => dialog.close());
    mount("grantlane-conflict", CSS, dialog, signal);
    dialog.showModal();
  });
}

/** The game's summary and, where that is the same on both sides, what does differ. */
function rowsOf({ mine, theirs, differences }: Conflict<State>): Difference[] {
  const paths = Object.keys({ ...mine.summary, ...theirs.summary });
  const rows = paths.map((path) => ({ path, mine: mine.summary[path], theirs: theirs.summary[path] }));
  return rows.some(differs) ? rows : [...rows, ...differences];
}

function differs({ mine, theirs }: Difference): boolean {
  return JSON.stringify(mine) !== JSON.stringify(theirs);
}

function side(conflict: Conflict<State>, which: Choice, choose: (choice: Choice) => void): HTMLElement {
  const { now } = conflict;
  const { at } = conflict[which];
  const rows = rowsOf(conflict).map((row) => {
    const value = valueText(row[which], row[which === "mine" ? "theirs" : "mine"], Date.parse(now));
    const cells = [element("dt", {}, labelFor(row.path, conflict.mine.state)), element("dd", {}, value)];
    return element("div", differs(row) ? { class: "differs" } : {}, ...cells);
  });
  const when = at
    ? [`Played ${timeAgo(at, now)}`, element("time", { datetime: at }, dateText(at))]
    : ["No save"];
  const button = element("button", { type: "button", part: "button" }, SIDES[which].button);
  button.onclick = () => choose(which);
  return element(
    "section",
    { "aria-labelledby": which },
    element("h3", { id: which }, SIDES[which].name),
    element("p", {}, ...when),
    element("dl", {}, ...rows),
    button,
  );
}
