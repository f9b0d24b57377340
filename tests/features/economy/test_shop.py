from functools import partial

import pytest

from tests.core.inventory.games import reset
from tests.core.wallet.books import audit
from tests.features.economy.play import buy, elsewhere, granted, outcomes, post
from tests.support.client import ok, refused, together


def on_sale(player, offer):
    return player.get("/api/shop")["offers"][offer]


def test_a_purchase_of_several_is_one_debit_and_one_grant(player):
    player.gift(currency={"gold": 10})
    grant = granted(buy(player, "club", count=3))
    assert ([item["origin"]["offer"] for item in grant["items"]], grant["extra"]) == (["club"] * 3, {"xp": 6})
    assert ([row[2] for row in audit(player)], player.pending()[-1]) == ([10, -9], grant)


def test_fifty_racing_purchases_and_spends_never_overdraw(player, other_api):
    player.gift(currency={"gold": 22})
    other = elsewhere(player, other_api)
    actions = [partial(buy, tab, "club") for tab in (player, other) * 15]
    actions += [partial(post, tab, "spend", currency={"gold": 3}) for tab in (player, other) * 10]

    assert outcomes(together(*actions)) == ["insufficient_funds"] * 43 + ["ok"] * 7
    assert (player.wallet(), len(audit(player)), len(player.pending())) == ({"gold": 1}, 8, 8)


def test_fifty_racing_purchases_from_two_realms_never_oversell(player, other_api):
    tabs = [player, other_api.player(player.device, "second")]
    for tab in tabs:
        tab.gift(currency={"gold": 100})

    answers = together(*(partial(buy, tab, "cloak") for tab in tabs * 25))

    assert outcomes(answers) == ["ok"] * 5 + ["sold_out"] * 45
    assert sum(tab.wallet()["gold"] for tab in tabs) == 195
    assert sum(len(tab.inventory()["pending"]) for tab in tabs) == 5


def test_a_failed_purchase_takes_no_money_stock_or_key(player):
    gift = player.gift(currency={"gems": 1, "gold": 7})
    before = audit(player)

    refused(buy(player, "mixed", request_id="r"), 409, "insufficient_funds")

    assert (audit(player), player.pending(), player.inventory()["pending"]) == (before, [gift], [])
    player.gift(currency={"gold": 1})
    assert not ok(buy(player, "mixed", request_id="r"))["replayed"]


def test_currency_that_would_not_fit_is_not_sold(player):
    full = player.gift(currency={"gold": 1, "ore": 2**53 - 5})["currency"]
    refused(buy(player, "ore"), 400, "bad_request")
    assert player.wallet() == full


def test_a_daily_stock_comes_back_at_midnight_and_a_slow_clock_adds_none(player, api, other_api):
    player.gift(currency={"gold": 10})
    ok(buy(player, "deal"))
    api.clock.advance(hours=12, seconds=-1)
    problem = refused(buy(player, "deal"), 409, "sold_out")
    assert (problem["left"], problem["restocks_at"]) == (0, "2030-01-08T00:00:00Z")

    api.clock.advance(seconds=1)
    assert on_sale(player, "deal")["left"] == 1
    ok(buy(player, "deal"))

    refused(buy(elsewhere(player, other_api), "deal"), 409, "sold_out")
    assert on_sale(player, "deal")["left"] == 0


def test_a_reset_restocks_only_what_is_counted_for_the_realm(player):
    player.gift(currency={"gold": 5})
    ok(buy(player, "cloak", count=4))
    assert refused(buy(player, "cloak", count=2), 409, "sold_out")["left"] == 1
    ok(buy(player, "local"))
    assert (
        on_sale(player, "local")["left"],
        on_sale(player.api.player(player.device, "b"), "local")["left"],
    ) == (0, 1)
    reset(player)
    assert (on_sale(player, "cloak")["left"], on_sale(player, "local")["left"]) == (1, 1)


def test_a_gate_reads_the_stored_save(player):
    player.gift(currency={"gold": 1})
    ok(player.save({"maxFloor": 2}))
    assert on_sale(player, "gated")["locked"]
    refused(buy(player, "gated"), 409, "locked")
    ok(player.save({"maxFloor": 3}))
    assert not on_sale(player, "gated")["locked"]
    ok(buy(player, "gated"))


def test_a_spend_brings_its_extra_back_through_the_lane(player):
    player.gift(currency={"gold": 5})
    grant = granted(post(player, "spend", currency={"gold": 2}, extra={"revives": 1}))
    assert (grant["currency"], grant["extra"], player.wallet()) == ({"gold": -2}, {"revives": 1}, {"gold": 3})
    assert player.pending()[-1] == grant


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("spend", {"currency": {"gold": -1}}),
        ("spend", {"currency": {}}),
        ("spend", {"currency": {"gold": 1}, "extra": [1]}),
        ("shop/buy", {"offer": "club", "count": -1}),
        ("shop/buy", {"offer": "nothing"}),
    ],
)
def test_bad_input(player, route, body):
    refused(post(player, route, **body), 400, "bad_request")
