/** What the player reads. */

import { parse } from "../json/pointer.js";
import type { Status } from "../types.js";

export interface Notice {
  title: string;
  text?: string;
  action?: "takeOver" | "revert";
}

const LONGEST_VALUE = 120;

const REFUSALS: Record<string, Notice> = {
  too_large: { title: "Not saved: the save is too large", text: "Your progress is only on this device." },
  client_outdated: { title: "Not saved: this version is too old", text: "Reload or update the game." },
  signed_out: {
    title: "Not saved: you were signed out",
    text: "Log in to get your account back. Playing here starts a new one, without its items and currency.",
    action: "takeOver",
  },
  storage_failed: { title: "This device cannot store progress", text: "Stay online, or free some space." },
  hook_failed: {
    title: "The game hit an error",
    text: "Some progress or a reward is waiting. Try reloading.",
  },
};

export function noticeFor({ state, code, detail, nearLimit }: Status): Notice {
  switch (state) {
    case "saved":
    case "saving":
      return {
        title: state === "saved" ? "Saved" : "Saving…",
        text: nearLimit ? "The save is almost full." : undefined,
      };
    case "offline":
      return { title: "Offline", text: "Progress is kept on this device." };
    case "conflict":
      return { title: "Not saved: choose a save" };
    case "elsewhere":
      return code === "other_tab"
        ? { title: "Open in another tab", text: "Nothing you do here is saved.", action: "takeOver" }
        : {
            title: "Not saving here",
            text: sentence(detail?.split(";")[0].replace("realm", "game")),
            action: "takeOver",
          };
    case "refused": {
      const action = code === "save_rejected" || code === "bad_ack" ? "revert" : undefined;
      return REFUSALS[code ?? ""] ?? { title: "Not saved", text: sentence(detail), action };
    }
  }
}

function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function sentence(text = ""): string {
  return capital(text).replace(/\.?$/, ".");
}

/** `/maxFloor` reads "Max floor". */
export function labelFor(pointer: string): string {
  const words = parse(pointer).join(" ").replaceAll("_", " ");
  return capital(words.replace(/(\p{Ll})(\p{Lu})/gu, (_, a: string, b: string) => `${a} ${b.toLowerCase()}`));
}

export function valueText(value: unknown): string {
  if (value === undefined || value === null || value === "") return "—";
  const letters = [...(typeof value === "string" ? value : JSON.stringify(value))];
  return letters.length > LONGEST_VALUE ? `${letters.slice(0, LONGEST_VALUE).join("")}…` : letters.join("");
}

/** Both times are the server's, so a wrong clock on the device changes nothing. */
export function timeAgo(at: string, now: string): string {
  const seconds = (Date.parse(now) - Date.parse(at)) / 1000;
  const units = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ] as const;
  const found = units.find(([, length]) => seconds >= length);
  if (!found) return "just now";
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / found[1]), found[0]);
}
