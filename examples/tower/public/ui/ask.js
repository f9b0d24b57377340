// A question that stands over the whole game until it is answered.

/** @import { Child } from "./dom.js" */
import { screen } from "../game.js";
import { h, show } from "./dom.js";
import { button } from "./parts.js";

/**
 * Gives the label that the player chose, or "" if they pressed Escape or `signal` aborted.
 * @param {string} title
 * @param {() => Child[]} words Drawn again with the rest of the screen, so they can hold a clock.
 * @param {string[]} labels The first is the usual answer.
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>}
 */
export function ask(title, words, labels, signal) {
  const body = h("div", { class: "words" });
  const dialog = h(
    "dialog",
    { "aria-label": title },
    // The focus starts on no button, so a key that was meant for the game answers nothing.
    h("h3", { tabindex: "-1", autofocus: true }, title),
    body,
    labels.map((label, index) =>
      button(label, () => answer(label), { class: index ? "weighty" : "weighty primary" }),
    ),
  );
  const draw = () => show(body, words());
  /** @type {(label: string) => void} */
  let answer;
  return new Promise((resolve) => {
    answer = (label) => {
      screen.removeEventListener("draw", draw);
      dialog.close();
      dialog.remove();
      resolve(label);
    };
    dialog.onclose = () => answer("");
    signal?.addEventListener("abort", () => answer(""));
    screen.addEventListener("draw", draw);
    draw();
    document.body.appendChild(dialog).showModal();
  });
}
