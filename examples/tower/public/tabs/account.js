// A player starts with a device login, which asks nothing. These forms lead to the same account from elsewhere.

import { game } from "../game.js";
import { lane } from "../lane.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/effects.js";
import { heading } from "../ui/parts.js";
import { field, requestButton, requestForm } from "../ui/requests.js";

/** The server shows a code only once. */
let code = "";

/** @type {import("./index.js").Tab} */
export const tab = { name: "Login", icon: "key", draw, open: () => (code = "") };

const emailField = () =>
  field("Email", { name: "email", type: "email", maxlength: "254", autocomplete: "username" });

/** @param {"new-password" | "current-password"} autocomplete */
const passwordField = (autocomplete) =>
  field("Password", { name: "password", type: "password", minlength: "8", maxlength: "256", autocomplete });

function draw() {
  const linked = game.logins.includes("email");
  return [
    heading("Keep this game"),
    requestForm(
      "Make a recovery code",
      async ({ password }) => (code = await lane.account.recoveryCode(password)),
      h("small", {}, "A code brings this game to any device. Write it down: a new one replaces the last."),
      linked && passwordField("current-password"),
      code !== "" && h("p", { class: "code" }, code),
    ),
    linked
      ? h("div", { class: "card" }, "An email is linked to this game.")
      : requestForm(
          "Link this email",
          ({ email, password }) => lane.account.link({ email, password }),
          emailField(),
          passwordField("new-password"),
        ),
    heading(
      "Go to another game",
      requestButton("log out", "Log out", () => switchAccount(lane.account.logOut())),
    ),
    h("small", {}, "The game that you leave keeps its own save."),
    requestForm(
      "Log in with the code",
      ({ recoveryCode }) => switchAccount(lane.account.logIn({ recoveryCode })),
      field("Recovery code", { name: "recoveryCode", maxlength: "64", autocomplete: "off" }),
    ),
    requestForm(
      "Log in by email",
      ({ email, password }) => switchAccount(lane.account.logIn({ email, password })),
      emailField(),
      passwordField("current-password"),
    ),
  ];
}

/** @param {Promise<void>} switching */
async function switchAccount(switching) {
  await switching;
  code = "";
  toast(`Now playing as ${game.save.heroName}`);
}
