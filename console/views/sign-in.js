import { Problem, session } from "../lib/api.js";
import { form, input, labelled } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { code, failure } from "../lib/widgets.js";

/** @import { Operator } from "../lib/api.js" */

const NO_SANDBOX =
  "This page came without its Content-Security-Policy header, so the game's scripts could read your key. " +
  "Have the proxy pass that header on, and clear this site's data.";
const UNREMEMBERED = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

/** Asks for a key until the server takes one. @returns {Promise<Operator>} */
export function signIn() {
  return new Promise((resolve) => {
    if (window.origin !== "null") return fill(document.body, h("main", {}, failure(NO_SANDBOX)));
    // Not a password field: a browser would offer what it saved from one to the game's pages too.
    const key = input({ class: "masked", required: true, maxlength: 1000, ...UNREMEMBERED });
    const outcome = h("div", {}, session.wasRevoked() && failure("The server no longer takes that key."));
    const page = h(
      "main",
      { class: "sign-in" },
      h("h1", { class: "brand" }, h("img", { src: "/ops/icon.svg", alt: "" }), "Grantlane ops"),
      form(
        () => attempt(key.value.trim()),
        labelled("Ops key", key),
        outcome,
        h("button", { class: "primary" }, "Sign in"),
      ),
      h(
        "p",
        { class: "muted" },
        "The root key is in ",
        code("ops-key"),
        " in the server's data folder. This page keeps your key until you sign out, reload or leave.",
      ),
    );

    function ask() {
      if (!page.isConnected) document.body.replaceChildren(page);
      key.focus();
    }

    /** @param {string} candidate */
    async function attempt(candidate) {
      try {
        resolve(await session.begin(candidate));
      } catch (error) {
        const isWrong = error instanceof Problem && error.status === 401;
        fill(
          outcome,
          isWrong ? failure("The server does not take that key.") : failure(error, () => attempt(candidate)),
        );
        ask();
      }
    }

    ask();
  });
}
