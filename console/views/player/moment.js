// The save that stood at `?at=`. `&zone=` is the one that it was typed in.

import { call } from "../../lib/api.js";
import { form, input, select } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { utc } from "../../lib/format.js";
import { go } from "../../lib/route.js";
import { card, failure, note } from "../../lib/widgets.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Player } from "../../lib/player.js" */
/** @import { Version } from "./history.js" */

const TYPED = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?$/;

/** @param {Player} player @param {URLSearchParams} query @param {(version: Version) => Child} show */
export async function moment(player, query, show) {
  const at = query.get("at") ?? "";
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // A link from somebody in another zone is shown in UTC.
  const isLocal = query.get("zone") === here;
  const [inUtc, inLocal] = Number.isNaN(Date.parse(at)) ? [] : [utc(at), wallClock(new Date(at))];
  const typed = input({
    id: "moment",
    "aria-label": "Time",
    placeholder: "YYYY-MM-DD hh:mm:ss",
    maxlength: 40,
    value: isLocal ? inLocal : inUtc,
  });
  /** @type {[string, string][]} */
  const zones = [...new Set(["UTC", here])].map((name) => [name, name]);
  const zone = select(zones, isLocal ? here : "UTC", { "aria-label": "Time zone" });
  const result = h("div");

  function ask() {
    const instant = instantOf(typed.value.trim(), zone.value === "UTC");
    if (instant) go(player.href("history", { at: instant, zone: zone.value }));
    else fill(result, failure(`That is no time in ${zone.value}. Type one such as 2030-01-07 12:00:00.`));
  }

  if (at) {
    try {
      /** @type {Version} */
      const version = await call("version", { ...player.target, at });
      const local = here === "UTC" ? "" : `, which is ${inLocal} in ${here}`;
      fill(
        result,
        version.id
          ? note(
              "warn",
              `The journal does not reach back to ${inUtc} UTC${local}. This is the last copy before then.`,
            )
          : note("info", `This save stood at ${inUtc} UTC${local}.`),
        show(version),
      );
    } catch (error) {
      fill(result, failure(error));
    }
  }
  return card(
    "The save at a time",
    {
      about: "Find it, and then look at it or roll back to it.",
      tools: h("div", { class: "moment" }, form(ask, typed, zone, h("button", {}, "Find"))),
    },
    result,
  );
}

/** Null for a time that the calendar or the zone skips, which Date would move. @param {string} text @param {boolean} isUtc */
function instantOf(text, isUtc) {
  const [, day, minute, second = ":00"] = TYPED.exec(text) ?? [];
  const date = new Date(`${day}T${minute}${second}${isUtc ? "Z" : ""}`);
  if (!day || Number.isNaN(date.getTime())) return null;
  return (isUtc ? utc(date.getTime()) : wallClock(date)) === `${day} ${minute}${second}`
    ? date.toISOString()
    : null;
}

/** In the browser's zone. @param {Date} date */
const wallClock = (date) => utc(date.getTime() - date.getTimezoneOffset() * 60_000);
