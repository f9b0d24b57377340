"""The server runs 400 days ahead for a while, and is then set right."""

from contextlib import contextmanager

import pytest

from tests.core.inventory.games import holding, uids
from tests.features.economy.play import buy, claim, granted, post
from tests.support.client import ok, refused


@contextmanager
def ahead(api, **amounts):
    right = api.clock.now
    api.clock.advance(**amounts)
    yield
    api.clock.now = right


@pytest.mark.parametrize("name", ["day", "week", "month", "chest"])
def test_a_reward_is_ready_once_and_then_keeps_its_schedule(player, api, name):
    with ahead(api, days=400):
        ok(claim(player, name))
    assert player.get("/api/rewards")["rewards"][name]["ready"]
    ok(claim(player, name))
    assert refused(claim(player, name), 409, "not_ready")["ready_at"] <= "2030-02-01T00:00:00Z"


def test_what_is_given_only_once_stays_given(player, api):
    with ahead(api, days=400):
        ok(claim(player, "once"))
        ok(buy(player, "local"))
    refused(claim(player, "once"), 409, "already_claimed")
    refused(buy(player, "local"), 409, "sold_out")


def test_a_daily_stock_is_back_once_and_then_each_day(player, api):
    player.gift(currency={"gold": 9})
    with ahead(api, days=400):
        ok(buy(player, "deal"))
    for _ in range(2):
        ok(buy(player, "deal"))
        refused(buy(player, "deal"), 409, "sold_out")
        api.clock.advance(days=1)


@pytest.mark.parametrize("saves_meanwhile", [False, True])
def test_time_away_counts_again(player, api, saves_meanwhile):
    ok(player.save({}))
    with ahead(api, days=400):
        ok(claim(player, "away"))
        if saves_meanwhile:
            ok(player.save({"n": 1}))
            api.clock.now = api.clock.now.replace(year=2030, month=1, day=7)
            assert granted(claim(player, "away"))["currency"] == {"gold": 10}
    refused(claim(player, "away"), 409, "not_ready")
    api.clock.advance(seconds=120)
    assert granted(claim(player, "away"))["currency"] == {"gold": 2}


@pytest.mark.parametrize("knows_its_start", [True, False])
def test_an_egg_is_ready(player, api, knows_its_start):
    parents = uids(holding(player, "ember-newt", "cellar-rat"))
    player.gift(currency={"gold": 10})
    with ahead(api, days=400):
        breeding = ok(post(player, "breed", parents=parents))["breeding"]
    if not knows_its_start:
        api.sql("UPDATE breedings SET started_at = NULL WHERE account_id = $1", player.account)
    assert player.get("/api/breed")["breedings"][0]["ready_at"] == "2030-01-07T12:00:00Z"
    ok(post(player, "breed/collect", id=breeding["id"]))


@pytest.mark.parametrize("seconds", [1, 300, 3 * 3600])
def test_a_clock_that_steps_back_over_midnight_pays_nothing_twice(player, api, seconds):
    parents = uids(holding(player, "ember-newt", "cellar-rat"))
    player.gift(currency={"gold": 20})
    api.clock.advance(hours=12)
    for name in ("day", "chest", "away"):
        ok(claim(player, name))
    ok(buy(player, "deal"))
    breeding = ok(post(player, "breed", parents=parents))["breeding"]
    for step in (-seconds, seconds):
        api.clock.advance(seconds=step)
        player.open()
        for name in ("day", "chest", "away"):
            refused(claim(player, name), 409, "not_ready")
        refused(buy(player, "deal"), 409, "sold_out")
        refused(post(player, "breed/collect", id=breeding["id"]), 409, "not_ready")
