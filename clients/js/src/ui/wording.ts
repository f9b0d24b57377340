/** What the player reads. */

import { crc32 } from "../json/crc32.js";
import { timeIn } from "../json/differences.js";
import { parse, valueAt } from "../json/pointer.js";
import { type Json, member } from "../json/value.js";
import type { Conflict, State, Status } from "../machine/types.js";

export interface Notice {
  title: string;
  text?: string;
  action?: "takeOver" | "resume" | "revert" | "dismiss";
}

const LONGEST_VALUE = 120;
const LONGEST_NAME = 40;
const YEAR_MS = 365 * 86_400_000;

const REFUSALS: Record<string, Notice> = {
  client_outdated: { title: "Not saved: this version is too old", text: "Reload or update the game." },
  signed_out: {
    title: "Not saved: you were signed out",
    text: "Log in to get your account back. Playing here starts a new one, without its items and currency.",
    action: "takeOver",
  },
  hook_failed: {
    title: "The game hit an error",
    text: "Some progress or a reward is waiting. Your last save is safe. Try reloading.",
  },
  unsavable: {
    title: "Not saved: the game has a value that cannot be saved",
    text: "Your last save is safe, and a copy of this one is kept for support.",
    action: "revert",
  },
};

export function noticeFor({ state, code, detail, nearLimit, deviceCopy, ban }: Status): Notice {
  const whereKept =
    deviceCopy === false ? "Closing the game now would lose it." : "It is kept on this device.";
  switch (state) {
    case "saved":
    case "saving": {
      const noCopy = deviceCopy === false ? "This device cannot store progress, so stay online." : undefined;
      return {
        title: state === "saved" ? "Saved" : "Saving…",
        text: nearLimit ? "The save is almost full." : noCopy,
      };
    }
    case "offline":
      return { title: "Offline", text: `Progress is waiting to be sent. ${whereKept}` };
    case "conflict":
      return { title: "Not saved: choose a save" };
    case "elsewhere": {
      if (code === "other_tab") {
        return { title: "Open in another tab", text: "Nothing you do here is saved.", action: "takeOver" };
      }
      const text = sentence(detail?.split(";")[0].replace("realm", "game"));
      return {
        title: "Not saving here",
        text,
        action: detail?.startsWith("support") ? "resume" : "takeOver",
      };
    }
    case "refused": {
      if (ban) {
        const title = `This account is banned${ban.until ? ` until ${dateText(ban.until)}` : ", with no end"}`;
        return { title, text: ban.reason || undefined };
      }
      if (code === "too_large") {
        return {
          title: "Not saved: the save is too large",
          text: `Your progress has not been sent. ${whereKept}`,
        };
      }
      const action = code === "save_rejected" || code === "bad_ack" ? "revert" : undefined;
      return REFUSALS[code ?? ""] ?? { title: "Not saved", text: sentence(detail), action };
    }
  }
}

export function newsFor(code: string): Notice {
  const title = code === "reset" ? "Support reset your save" : "Support restored another save";
  return {
    title,
    text: "The progress that it replaced is kept, and support can bring it back.",
    action: "dismiss",
  };
}

export function reasonFor({ path, rewound }: Conflict<State>): string {
  if (path) return `“${labelFor(path)}” is lower on this device than in the cloud.`;
  if (rewound) return "The server has lost progress that this device still has.";
  return "This device and the cloud have different progress.";
}

export function dateText(time: string | number, timeStyle: "short" | "medium" = "short"): string {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle });
}

function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function sentence(text = ""): string {
  return capital(text).replace(/\.?$/, ".");
}

/** `/maxFloor` reads "Max floor". An element of an array in `state` goes by its `name` or `id`. */
export function labelFor(pointer: string, state?: unknown): string {
  const named = parse(pointer).map((step, depth, path) => {
    const element = /^\d+$/.test(step) ? valueAt(state as Json, path.slice(0, depth + 1)) : undefined;
    const name = member(element, "name") ?? member(element, "id");
    return typeof name === "string" && name.length <= LONGEST_NAME ? name : step;
  });
  const words = named.join(" ").replaceAll("_", " ") || "save";
  return capital(words.replace(/(\p{Ll})(\p{Lu})/gu, (_, a: string, b: string) => `${a} ${b.toLowerCase()}`));
}

/** `other` is the other side's value. Two that differ never read the same. */
export function valueText(value: unknown, other: unknown, now: number): string {
  const [text, others] = [value, other].map((each) => briefly(each, now));
  const spelled = JSON.stringify(value) ?? "";
  if (text !== others || spelled === (JSON.stringify(other) ?? "")) return text;
  return spelled.length <= LONGEST_VALUE ? spelled || text : `${text} (#${crc32(spelled).toString(36)})`;
}

function briefly(value: unknown, now: number): string {
  if (value === undefined || value === null || value === "") return "—";
  // A number of seconds could as well be gold, so only milliseconds are shown as a time.
  if (timeIn(value, now, YEAR_MS) === value) return dateText(value as number, "medium");
  if (typeof value === "number") {
    const digits =
      Math.abs(value) >= 1000 && Math.abs(value) < 1e12
        ? { maximumFractionDigits: 0 }
        : { maximumSignificantDigits: 4 };
    return value.toLocaleString("en", {
      ...digits,
      notation: Math.abs(value) < 1e12 ? "standard" : "scientific",
    });
  }
  const letters = [...(typeof value === "string" ? value : JSON.stringify(value))];
  if (letters.length <= LONGEST_VALUE) return letters.join("");
  if (typeof value === "string") return `${letters.length.toLocaleString()} characters`;
  const { length } = Object.keys(value as object);
  return `${length.toLocaleString()} ${length === 1 ? "entry" : "entries"}`;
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
