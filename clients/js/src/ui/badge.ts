/** The ready-made status: a small pill while all is well, and a card when the player should know more. */

import type { Player } from "../machine/ports.js";
import type { Status } from "../machine/types.js";
import { element, mount } from "./dom.js";
import { type Notice, newsFor, noticeFor } from "./wording.js";

const CSS = `
.badge { position: fixed; z-index: 2147483647; display: flex; align-items: center; gap: 8px;
  inset: var(--grantlane-badge-inset, auto max(12px, env(safe-area-inset-right)) max(12px, env(safe-area-inset-bottom)) auto);
  max-width: min(420px, 100vw - 24px); padding: 4px 12px 4px 10px; border: 1px solid var(--line); border-radius: 14px;
  font-size: 13px; color: var(--ink); background: var(--paper); box-shadow: 0 2px 10px #0003;
  pointer-events: none; --tone: var(--good); }
.badge.placed { position: static; width: fit-content; max-width: 100%; box-shadow: none; }
.badge.wide { gap: 12px; padding: 10px 14px; font-size: 14px; border-color: var(--tone); }
.badge::before { content: ""; flex: none; width: 9px; height: 9px; border-radius: 50%; background: var(--tone); }
[data-state="saving"] { --tone: var(--soft); }
[data-state="offline"], [data-state="elsewhere"], [data-state="saved"].wide { --tone: var(--warn); }
[data-state="refused"], [data-state="conflict"] { --tone: var(--bad); }
.words { min-width: 0; overflow-wrap: anywhere; }
strong { display: block; font-weight: 600; }
span { color: var(--soft); }
button { flex: none; pointer-events: auto; }
@media print { .badge { display: none; } }
`;

const ACTIONS = { takeOver: "Play here", resume: "Continue", revert: "Go back", dismiss: "OK" };
const REVERT_WARNING = "Go back to the last save? Your progress since then will be lost.";

type Calls = Record<"takeOver" | "revert", () => Promise<unknown>>;

export function showBadge(lane: Calls, signal: AbortSignal, parent?: Element): Pick<Player, "show" | "tell"> {
  const title = element("strong");
  const text = element("span");
  const words = element("div", { class: "words", role: "status" }, title, text);
  const button = element("button", { type: "button", part: "button" });
  const badge = element("div", { class: "badge", part: "badge", hidden: "" }, words, button);
  let status: Status = { state: "saving", nearLimit: false };
  /** It stands in place of a calm status until the player has read it. */
  let news: Notice | null = null;
  let action: Notice["action"];
  let wasCalm = true;

  function draw(): void {
    const isWell = status.state === "saved" || status.state === "saving";
    const notice = (isWell && news) || noticeFor(status);
    const calm = isWell && !news;
    // A screen reader hears of trouble and of its end, and not of every autosave.
    words.ariaLive = calm && wasCalm ? "off" : "polite";
    wasCalm = calm;
    action = notice.action;
    title.textContent = notice.title;
    text.textContent = notice.text ?? "";
    button.textContent = action ? ACTIONS[action] : "";
    button.hidden = !action;
    badge.hidden = false;
    badge.dataset.state = isWell && news ? "saved" : status.state;
    badge.classList.toggle("wide", notice.text !== undefined);
  }

  button.onclick = async () => {
    if (action === "dismiss") return ((news = null), draw());
    if (!action || (action === "revert" && !confirm(REVERT_WARNING))) return;
    button.disabled = true;
    await lane[action === "revert" ? action : "takeOver"]().finally(() => (button.disabled = false));
  };
  badge.classList.toggle("placed", Boolean(parent));
  mount("grantlane-badge", CSS, badge, signal, parent);

  return {
    show: (now) => ((status = now), draw()),
    tell: ({ code }) => ((news = newsFor(code)), draw()),
  };
}
