// A player starts with a device login, which asks nothing. These forms lead to the same account from elsewhere.

/** @import { Child } from "../ui/dom.js" */
import { art } from "../art/index.js";
import { game } from "../game.js";
import { lane, perAccount } from "../lane.js";
import { records } from "../records.js";
import { forget, remember, remembered } from "../remembered.js";
import { ask } from "../ui/ask.js";
import { h } from "../ui/dom.js";
import { card, heading } from "../ui/parts.js";
import { field, requestButton, requestForm } from "../ui/requests.js";
import { toast } from "../ui/toasts.js";
import { isDuelling, leaveQueue } from "./duel.js";

const STAY = "Stay";
const KEEP = "Log out, and keep the hero here";
const FORGET = "Forget the hero";

/** The server shows a code only once. */
const shown = perAccount(() => ({ code: "" }));

/** @type {import("./index.js").Tab} */
export const tab = { name: "Login", icon: "key", draw, open: () => (shown().code = "") };

const emailField = () =>
  field("Email", { name: "email", type: "email", maxlength: "254", autocomplete: "username" });

/** @param {"new-password" | "current-password"} autocomplete */
const passwordField = (autocomplete) =>
  field("Password", { name: "password", type: "password", minlength: "8", maxlength: "256", autocomplete });

function draw() {
  const linked = records().logins?.includes("email");
  const { code } = shown();
  const { id } = lane.account;
  const others = remembered().filter(({ way }) => way.accountId !== id);
  return [
    h(
      "div",
      { class: "card form" },
      h("small", {}, "If you write to support, quote your player id."),
      h("p", { class: "id" }, id ?? "You get one when the server first answers."),
    ),
    heading("Keep this hero"),
    requestForm(
      "Make a recovery code",
      async ({ password }) => (shown().code = await lane.account.recoveryCode(password)),
      h("small", {}, "A code brings this hero to any device. Write it down: a new one replaces the last."),
      linked && passwordField("current-password"),
      code !== "" && h("p", { class: "code" }, code),
    ),
    linked
      ? h("div", { class: "card" }, "An email is linked to this hero.")
      : requestForm(
          "Link this email",
          ({ email, password }) => lane.account.link({ email, password }),
          emailField(),
          passwordField("new-password"),
        ),
    heading("Go to another hero", requestButton("switch", "Log out", logOut)),
    ...others.map(heroCard),
    requestForm(
      "Log in with the code",
      ({ recoveryCode }) => logIn({ recoveryCode }),
      field("Recovery code", { name: "recoveryCode", maxlength: "64", autocomplete: "off" }),
    ),
    requestForm(
      "Log in by email",
      ({ email, password }) => logIn({ email, password }),
      emailField(),
      passwordField("current-password"),
    ),
  ];
}

/** @param {import("../remembered.js").Hero} hero */
function heroCard({ name, way }) {
  async function drop() {
    const words = () => [
      warning("Without an email or a recovery code, there is then no way back to ", name, "."),
    ];
    if ((await ask("Forget this hero?", words, ["Keep", FORGET])) === FORGET) await forget(way);
  }
  return card(
    { key: way.accountId, picture: art("hero"), title: name, note: "Kept on this device" },
    requestButton("switch", "Play", () => logIn(way), { class: "primary" }),
    requestButton("forget", "Forget", drop),
  );
}

/** @type {(before: string, name: string, after: string) => Child} */
const warning = (before, name, after) => h("p", {}, before, h("bdi", {}, name), after);

const duelWarning = () => isDuelling() && h("p", {}, "You are in a duel, and leaving loses it.");

async function logOut() {
  const { logins } = await lane.account.me();
  const { heroName } = game.save;
  if (logins.every((kind) => kind === "device")) {
    const words = () => [
      warning("Only this device leads to ", heroName, ". Make a recovery code or link an email first."),
    ];
    return ask("You cannot log out yet", words, ["OK"]);
  }
  const needs = logins.includes("email")
    ? "your email and password"
    : "the recovery code that you wrote down";
  const words = () => [
    warning("If this device keeps ", heroName, ", one tap brings you back, and so can anyone who uses it."),
    h("p", {}, `If it forgets the hero, you will need ${needs}.`),
    duelWarning(),
  ];
  const choice = await ask("Log out?", words, [KEEP, FORGET, STAY]);
  if (choice !== KEEP && choice !== FORGET) return;
  const way = await lane.account.wayBack();
  // Before leaving, so that a reload in the middle strands nobody.
  if (choice === KEEP && !remember({ name: heroName, way }))
    return toast("This browser cannot keep the hero, so you are still logged in.", { bad: true });
  await switchAccount(() => lane.account.logOut());
  if (choice === FORGET) await forget(way);
}

/** @param {Parameters<typeof lane.account.logIn>[0]} login */
async function logIn(login) {
  if (isDuelling() && (await ask("Leave the duel?", () => [duelWarning()], [STAY, "Leave"])) !== "Leave")
    return;
  // A hero with no other login would be stranded. Any other is kept only if its player asks.
  if (records().logins?.every((kind) => kind === "device") ?? true)
    remember({ name: game.save.heroName, way: await lane.account.wayBack() });
  await switchAccount(() => lane.account.logIn(login));
}

/** @param {() => Promise<void>} go */
async function switchAccount(go) {
  await leaveQueue();
  await go();
  toast(`Now playing as ${game.save.heroName}`);
}
