import { call, ifPresent } from "../lib/api.js";
import { confirm, consequences, writeButton } from "../lib/confirm.js";
import { count } from "../lib/format.js";
import { PAGE, pagedTable } from "../lib/table.js";
import { badge, card, empty, muted, playerCell } from "../lib/widgets.js";

/** @import { Source } from "../lib/table.js" */
/**
 * @typedef {{ tile: number, holder: { account_id: string, name: string | null } | null, heat: number, price: number,
 *   frozen: boolean, reserved_until: string | null }} Tile
 */

export default async function () {
  /** @type {string | null} */
  let cursor = null;
  /** @type {Source<Tile>} */
  async function source() {
    /** @type {{ tiles: Tile[], next: string | null }} */
    const page = await call("tiles", { cursor, limit: PAGE });
    cursor = page.next;
    return { rows: page.tiles, more: cursor !== null };
  }
  const tiles = pagedTable(
    [
      ["Tile", (tile) => tile.tile, "number"],
      [
        "Holder",
        ({ holder, heat }) => (holder ? playerCell(holder) : muted(heat ? "a banned player" : "nobody")),
        "wide",
      ],
      ["Heat", (tile) => count(tile.heat), "number"],
      ["Price", (tile) => count(tile.price), "number"],
      [
        "State",
        (tile) =>
          tile.frozen
            ? badge("frozen", "warn")
            : tile.reserved_until
              ? badge("reserved", "info")
              : muted("open"),
      ],
      ["Actions", (tile) => writeButton(tile.frozen ? "Thaw" : "Freeze", () => toggle(tile)), "actions"],
    ],
    source,
    "",
  );
  return card(
    "Tiles",
    { about: "Hottest first." },
    (await ifPresent(tiles)) ?? empty("game.toml has no [tiles]."),
  );
}

/** @param {Tile} tile */
function toggle({ tile, frozen }) {
  const verb = frozen ? "Thaw" : "Freeze";
  confirm({
    title: `${verb} tile ${tile}?`,
    preview: () =>
      frozen
        ? consequences("Players can take it and heat it again.")
        : consequences(
            "Nobody can reserve, take or heat it.",
            "Its holder keeps it, and its heat goes on decaying.",
          ),
    verb,
    async send() {
      await call("tiles/freeze", {}, { tile, frozen: !frozen });
      return { message: `Tile ${tile} is ${frozen ? "open" : "frozen"}.` };
    },
  });
}
