// The heading, realm and tabs around each page about a player.

import { select } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { loadPlayer } from "../../lib/player.js";
import { go, playerHref, refresh } from "../../lib/route.js";
import { badge, button, code, empty, failure, note } from "../../lib/widgets.js";
import { PLAYER_PAGES } from "../../pages.js";

/** @param {string} account @param {string | undefined} tab @param {URLSearchParams} query */
export async function playerFrame(account, tab, query) {
  const page = PLAYER_PAGES.find((each) => each.path === (tab ?? "overview"));
  const player = await loadPlayer(account, query.get("realm"));
  const { realm } = player.target;
  const names = player.realms.map((each) => each.realm);
  const realms = select(
    [...new Set([...names, realm])].map((name) => [name, name]),
    realm,
    {
      id: "realm",
      onchange: () => go(playerHref(account, page?.path, { realm: realms.value })),
    },
  );
  let content;
  try {
    content = page ? await (await page.load()).default({ query, player }) : empty("There is no such page.");
  } catch (error) {
    content = failure(error, refresh);
  }
  return [
    h(
      "header",
      { class: "player" },
      h(
        "div",
        {},
        h("h1", {}, player.name),
        h("p", {}, code(player.account_id), " ", player.ban && badge("banned", "bad")),
      ),
      h(
        "div",
        { class: "tools" },
        h("label", { for: "realm", class: "muted" }, "Realm"),
        realms,
        button("Refresh", refresh),
      ),
    ),
    h(
      "nav",
      { class: "tabs", "aria-label": "Player" },
      PLAYER_PAGES.map((each) =>
        h(
          "a",
          { id: `tab-${each.path}`, href: player.href(each.path), "aria-current": each === page && "page" },
          each.title,
        ),
      ),
    ),
    !names.includes(realm) && note("warn", `This account has never opened the realm “${realm}”.`),
    content,
  ];
}
