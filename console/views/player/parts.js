import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { bytes } from "../../lib/format.js";
import { inPages, pagedTable } from "../../lib/table.js";
import { badge, card, code, muted, share, stats } from "../../lib/widgets.js";

/** @import { Player } from "../../lib/player.js" */
/** @typedef {{ name: string, ver: number, bytes: number, stored_bytes: number }} Part */

/** @param {{ player: Player }} context */
export default async function ({ player }) {
  /** @type {{ ver: number, bytes: number, base_bytes: number, overlay_bytes: number, in_step: boolean, parts: Part[] }} */
  const save = await call("parts", player.target);
  const parts = save.parts.toSorted((a, b) => b.bytes - a.bytes);
  const standing = save.in_step ? badge("in step", "good") : badge("behind", "warn");
  return [
    stats([
      ["Save", [bytes(save.bytes), h("small", {}, ` of ${bytes(player.save_bytes)}`)]],
      ["Stored base", bytes(save.base_bytes)],
      ["Stored overlay", bytes(save.overlay_bytes)],
      ["Watermark", save.bytes ? standing : muted("no save")],
    ]),
    card(
      "Parts",
      {
        about: "A save writes only the parts that changed, so a large part that changes often is what costs.",
      },
      await pagedTable(
        [
          ["Part", (part) => code(part.name)],
          ["Size", (part) => share(part.bytes, parts[0].bytes, bytes(part.bytes)), "wide"],
          ["Compressed", (part) => bytes(part.stored_bytes), "number"],
          [
            "Changed in version",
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
