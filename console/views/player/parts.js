import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { bytes, plural } from "../../lib/format.js";
import { inPages, pagedTable } from "../../lib/table.js";
import { badge, card, clipped, code, empty, muted, share, stats } from "../../lib/widgets.js";

/** @import { Player } from "../../lib/player.js" */
/** @typedef {{ name: string, ver: number, bytes: number, stored_bytes: number }} Part */

/** @param {{ player: Player }} context */
export default async function ({ player }) {
  if (!player.realms.some(({ realm, bytes }) => realm === player.target.realm && bytes > 0)) {
    return card("Parts", {}, empty("This realm has no save."));
  }
  /** @type {{ ver: number, bytes: number, base_bytes: number, journal_entries: number, journal_bytes: number, in_step: boolean, parts: Part[] }} */
  const save = await call("parts", player.target);
  /** @type {{ parts: { name: string, places: string[], unlisted: number }[] }} */
  const { parts: contents } = await call("parts/places", player.target);
  const parts = save.parts.toSorted((a, b) => b.bytes - a.bytes);
  const standing = save.in_step ? badge("in step", "good") : badge("behind", "warn");
  return [
    stats([
      ["Save", [bytes(save.bytes), h("small", {}, ` of ${bytes(player.save_bytes)}`)]],
      ["Stored base", bytes(save.base_bytes)],
      [
        "Journal since the base",
        [bytes(save.journal_bytes), h("small", {}, ` in ${plural(save.journal_entries, "save")}`)],
      ],
      ["Watermark", standing],
    ]),
    card(
      "Parts",
      {
        about: [
          "A save adds only what changed to the journal. Now and then a fold writes a new base, and the parts that changed. ",
          "The server cuts those named ~N by itself. Compressed sizes are as of the last fold. ",
          "The watermark says whether these parts match the whole save.",
        ],
      },
      await pagedTable(
        [
          ["Part", (part) => code(part.name)],
          ["Holds", (part) => holds(contents.find((each) => each.name === part.name))],
          ["Size", (part) => share(part.bytes, parts[0].bytes, bytes(part.bytes))],
          ["Compressed", (part) => bytes(part.stored_bytes), "number"],
          [
            "Changed in",
            (part) => (part.ver === save.ver ? [badge("latest", "info"), " ", part.ver] : part.ver),
            "number",
          ],
        ],
        inPages(parts),
        "This realm has no save.",
      ),
    ),
  ];
}

/** @param {{ places: string[], unlisted: number }} [part] Absent if a save came between the two reads. */
function holds(part) {
  return (
    part && [code(clipped(part.places.join(", "))), part.unlisted > 0 && muted(` and ${part.unlisted} more`)]
  );
}
