import { Problem, session } from "../lib/api.js";
import { form, input, labelled } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { code, failure } from "../lib/widgets.js";

/** @import { Operator } from "../lib/api.js" */

/** Tries the key that this tab has kept, and otherwise asks for one. @returns {Promise<Operator>} */
export function signIn() {
  return new Promise((resolve) => {
    const key = input({ type: "password", required: true, maxlength: 1000 });
    const farewell = session.takeFarewell();
    const outcome = h("div", {}, farewell && failure(farewell));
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
        " in the server's data folder. This tab keeps your key until you sign out or close it.",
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

    const stored = session.storedKey();
    if (stored) attempt(stored);
    else ask();
  });
}
