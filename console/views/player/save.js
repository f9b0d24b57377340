// The current save, or with `?id=` or `?ver=` an earlier one.

import { call } from "../../lib/api.js";
import { form, input } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { bytes } from "../../lib/format.js";
import { fromPointer, locate, matches, toPointer } from "../../lib/search.js";
import { PAGE, pagedTable } from "../../lib/table.js";
import { glimpse, tree } from "../../lib/tree.js";
import { button, card, empty, note, time } from "../../lib/widgets.js";
import { nameOf } from "./versions.js";

/** @import { Raw } from "../../lib/json.js" */
/** @import { Player } from "../../lib/player.js" */
/** @import { Place } from "../../lib/search.js" */
/** @import { Source } from "../../lib/table.js" */

/** @param {{ query: URLSearchParams, player: Player }} context */
export default async function ({ query, player }) {
  const [id, ver] = [query.get("id"), query.get("ver")];
  /** @type {{ ver: number, why?: string, schema: number, saved_at: string | null, data: Raw | null }} */
  const save = await call(id || ver ? "version" : "save", { ...player.target, id, ver });
  if (!save.data) return card("Save", {}, empty("This realm has no save."));
  const { text } = save.data;
  const file = new Blob([text], { type: "application/json" });
  const results = h("div", { class: "matches" });
  const browser = h("div");
  const wanted = input({
    type: "search",
    "aria-label": "Search the save",
    placeholder: "Key, value or /pointer",
    maxlength: 1000,
  });

  /** @param {string[]} path */
  function open(path) {
    const at = locate(text, path);
    const crumbs = ["save", ...path].map((key, depth) => [
      depth > 0 && " / ",
      button(key, () => open(path.slice(0, depth)), { class: "link" }),
    ]);
    fill(
      browser,
      path.length > 0 && h("nav", { class: "crumbs", "aria-label": "Place in the save" }, crumbs),
      at === null ? empty("The save has nothing there.") : tree(text, at),
    );
  }

  /** A scalar is shown among its neighbours. @param {Place} place */
  function pointer({ path, start }) {
    const reveal = () => {
      open("{[".includes(text[start]) ? path : path.slice(0, -1));
      browser.scrollIntoView({ block: "nearest" });
    };
    return button(toPointer(path).slice(0, 300), reveal, { class: "link mono" });
  }

  async function search() {
    const path = wanted.value.startsWith("/") ? fromPointer(wanted.value) : null;
    const isPlace = path && locate(text, path) !== null;
    open(isPlace ? path : []);
    if (isPlace || !wanted.value) return fill(results);
    const found = await pagedTable(
      [
        ["Match", pointer],
        ["Value", ({ start }) => h("span", { class: "mono" }, glimpse(text, start)), "wide"],
      ],
      pagesOf(matches(text, wanted.value)),
      "Nothing in the save matches.",
    );
    fill(results, found);
  }

  function download() {
    const href = URL.createObjectURL(file);
    h("a", { href, download: `${player.account_id}-${save.ver}.json` }).click();
    URL.revokeObjectURL(href);
  }

  open([]);
  return [
    (id || ver) &&
      note(
        "info",
        id ? "This is a copy from history." : "This is a version from the journal.",
        h("a", { href: player.href("save") }, "Show the current save"),
      ),
    card(
      nameOf(save),
      {
        about: [`${bytes(file.size)} · schema ${save.schema} · saved `, time(save.saved_at), " UTC"],
        tools: [form(search, wanted, h("button", {}, "Search")), button("Download", download)],
      },
      results,
      browser,
    ),
  ];
}

/** @param {Generator<Place, void>} places @returns {Source<Place>} */
function pagesOf(places) {
  let next = places.next();
  return async () => {
    const rows = [];
    for (; !next.done && rows.length < PAGE; next = places.next()) rows.push(next.value);
    return { rows, more: !next.done };
  };
}
