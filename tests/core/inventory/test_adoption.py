from datetime import timedelta

import pytest

from tests.core.inventory.games import PLACES, game, held, offered, reset, roll_back, sell, tombs
from tests.support.app import Clock, serving
from tests.support.client import ok, put

CUT_OFF = Clock().now + timedelta(days=1000)
OLD, NEW = {"uid": 1}, {"uid": 2}


@pytest.fixture(scope="module")
def server(database_url):
    with serving(database_url, game("server", f"{PLACES}adopt_until = {CUT_OFF.isoformat()}\n")) as api:
        yield api


@pytest.fixture
def switched(server):
    server.clock.now = CUT_OFF - timedelta(seconds=1)
    return server


def veteran(before, switched):
    player = before.player()
    ok(player.save({"bag": [OLD]}))
    return switched.player(player.device)


def test_the_first_save_alone_brings_items_and_they_never_pay(switched):
    player = switched.player()
    ok(player.save({"bag": [OLD]}))
    assert (held(player), player.pending(), list(player.flags())) == ({"1": 1}, [], ["items_adopted"])

    ok(player.save({"bag": [NEW]}, consume=sell(OLD)))

    assert (tombs(player), player.wallet()) == ({"1": "sell", "2": "forged"}, {})


def test_an_adopted_item_that_goes_missing_is_offered_again(switched, plain):
    player = veteran(plain, switched)
    ok(player.patch(put("/xp", 1)))
    ok(player.save({"bag": []}))
    assert player.pending()[0]["items"][0]["state"] == OLD


def test_from_the_cut_off_a_new_realm_brings_nothing(switched):
    switched.clock.advance(seconds=1)
    player = switched.player()
    ok(player.save({"bag": [OLD]}))
    assert offered(player) == [(["1"], [])]


def test_a_late_veteran_keeps_what_the_server_held_and_nothing_newer(switched, plain):
    player = veteran(plain, switched)
    switched.clock.advance(days=30)
    ok(player.save({"bag": [NEW], "stash": {"a": OLD}}))
    assert (held(player), tombs(player)) == ({"1": 1}, {"2": "forged"})


def test_a_reset_gives_no_second_adoption(switched):
    player = switched.player()
    ok(player.save({}))
    reset(player)
    ok(player.save({"bag": [NEW]}))
    assert tombs(player) == {"2": "forged"}


def test_a_rollback_does_not_use_up_the_adoption(switched, plain):
    player = veteran(plain, switched)
    roll_back(player, 1)
    ok(player.save({"bag": [OLD, NEW]}))
    assert held(player) == {"1": 1, "2": 1}


def test_uids_adopted_under_mirror_stay_live_with_no_cut_off(under):
    player = veteran(under("mirror"), under("server"))
    ok(player.save({"bag": [OLD, NEW]}))
    assert (held(player), tombs(player)) == ({"1": 1}, {"2": "forged"})
