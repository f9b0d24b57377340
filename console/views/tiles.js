import { call, ifPresent } from "../lib/api.js";
import { doorOf, requestOf, watch } from "../lib/audit.js";
import { confirm, consequences, writeButton } from "../lib/confirm.js";
import { textFilter } from "../lib/controls.js";
import { count } from "../lib/format.js";
import { PAGE, pagedTable } from "../lib/table.js";
import { badge, card, empty, failure, muted, playerCell } from "../lib/widgets.js";

/** @import { News } from "../lib/audit.js" */
/** @import { Source } from "../lib/table.js" */
/**
 * @typedef {{ tile: number, holder: { account_id: string, name: string | null } | null, heat: number, price: number,
 *   frozen: boolean, reserved_until: string | null }} Tile
 */

/** @param {{ query: URLSearchParams }} context */
export default async function ({ query }) {
  const [tile, { news }] = [query.get("tile"), await watch()];
  /** @type {string | null} */
  let cursor = null;
  /** @type {Source<Tile>} */
  async function source() {
    /** @type {{ tiles: Tile[], next: string | null }} */
    const page = await call("tiles", { tile: tile?.replace(/^#/, ""), cursor, limit: PAGE });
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
      [
        "Actions",
        (tile) => writeButton(tile.frozen ? "Thaw" : "Freeze", () => toggle(tile, news)),
        "actions",
      ],
    ],
    source,
    "",
  );
  return card(
    "Tiles",
    { about: !tile && "Hottest first.", tools: textFilter("Tile number", "tile", tile) },
    (await (tile ? tiles.catch(failure) : ifPresent(tiles))) ?? empty("game.toml has no [tiles]."),
  );
}

/** @param {Tile} tile @param {News} news */
function toggle({ tile, frozen }, news) {
  const verb = frozen ? "Thaw" : "Freeze";
  confirm({
    title: `${verb} tile ${tile}?`,
    about: {
      news: async () =>
        (await news()).filter(
          (entry) => doorOf(entry) === "tiles/freeze" && requestOf(entry).tile === `${tile}`,
        ),
    },
    door: "tiles/freeze",
    idField: null,
    fields: () => ({ tile, frozen: !frozen }),
    describe: () =>
      frozen
        ? consequences("Players can take it and heat it again.")
        : consequences(
            "Nobody can reserve, take or heat it.",
            "Its holder keeps it, and its heat goes on decaying.",
          ),
    verb,
    done: () => `Tile ${tile} is ${frozen ? "open" : "frozen"}.`,
  });
}
