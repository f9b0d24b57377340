"""Pages show names and sentences where the doors give ids and codes."""

import re
from typing import get_args

from playwright.sync_api import expect

from grantlane.features.pvp.model import Ending
from tests.support.client import ok


def test_flags_name_the_items_of_each_player_and_outlive_a_deleted_one(url, serve, console):
    api = serve(url=url)
    players = [api.player() for _ in range(3)]
    for player, gift in zip(
        players, (["oak-club", "ember-dagger"], ["hunters-bow"], ["oak-club"]), strict=True
    ):
        ok(player.save({"bag": player.gift(*gift)["items"], "grantAck": {"through": 1}}))
        ok(player.save({"bag": [], "grantAck": {"through": 1}}))
    api.sql("DELETE FROM accounts WHERE account_id = $1", players[2].account)
    ops = console("flags?kind=item_missing", api=api)
    first, second, gone = (ops.row(player.account[:8]) for player in players)
    expect(first).to_contain_text(re.compile("Oak Club, Ember Dagger|Ember Dagger, Oak Club"))
    expect(gone).to_contain_text(re.compile(r"in ver 2: \w{20}"))
    second.get_by_role("link", name="Hunter's Bow").click()
    expect(ops.row("on its way")).to_contain_text("Hunter's Bow")


def test_every_ending_of_a_match_is_explained(player, console):
    match = {"queue": "duel", "made_at": "2030-01-07T12:00:00Z", "state": "ended", "result": None}
    match |= {"players": [player.account] * 2, "reports": [None, None]}

    def with_each_ending(route):
        response, matches = route.fetch(), [match | {"ending": each} for each in get_args(Ending)]
        route.fulfill(response=response, json=response.json() | {"matches": matches})

    ops = console()
    ops.page.route("**/api/ops/pvpq", with_each_ending)
    ops.visit("pvp")
    causes = ops.page.locator("td[data-label=Outcome] small")
    expect(causes).to_have_text([re.compile(r"^[A-Z].+; not rated$")] * len(get_args(Ending)))


def test_a_filter_takes_the_short_id_that_tables_show(tower, player, console):
    for each in (player, tower.player()):
        each.gift("oak-club")
    ops = console(f"backups?account={player.account[:8]}")
    expect(ops.page.get_by_label("Account id")).to_have_value(player.account)
    ops.visit("audit")
    ops.page.get_by_label("Account id").fill(player.account[:8])
    ops.press("Filter")
    expect(ops.page.locator("tbody tr")).to_have_text([re.compile(player.account[:8])])


def test_a_revoke_of_what_is_all_spent_claims_to_take_nothing_back(player, console):
    for amount in (50, -50):
        player.gift(currency={"gold": amount})
    ops = console(f"players/{player.account}/grants")
    ops.press("Revoke", ops.row("+50 gold"))
    ops.agree("Revoke")
    expect(ops.notice).to_have_text("Grant 1 is revoked: 0 items died; 50 gold already spent.")
    ops.visit(f"players/{player.account}/audit")
    expect(ops.page.locator("summary").first).to_have_text("Revoked grant 1")
