import pytest

from tests.core.inventory.games import reset
from tests.features.economy.play import claim, elsewhere, granted
from tests.support.client import ok, refused


@pytest.fixture
def player(api):
    player = api.player()
    ok(player.save({}))
    return player


def gold(player):
    return granted(claim(player, "away"))["currency"]["gold"]


def test_whole_periods_are_paid_once_and_the_rest_is_carried(player, api):
    api.clock.advance(seconds=150)
    assert player.get("/api/rewards")["rewards"]["away"]["seconds"] == 120
    grant = granted(claim(player, "away"))
    assert (grant["currency"], grant["extra"]) == ({"gold": 2}, {"xp": 4})
    refused(claim(player, "away"), 409, "not_ready")
    api.clock.advance(seconds=90)
    assert gold(player) == 2


def test_an_open_banks_the_absence_so_a_save_does_not_hide_it(player, api):
    api.clock.advance(seconds=180)
    player.open()
    player.open()
    ok(player.save({}))
    assert gold(player) == 3


def test_the_cap_holds_across_absences(player, api):
    for _ in range(3):
        api.clock.advance(days=1)
        player.open()
    assert gold(player) == 10


def test_time_spent_playing_is_not_time_away(player, api):
    for _ in range(4):
        api.clock.advance(seconds=59)
        player.open()
        ok(player.save({}))
    refused(claim(player, "away"), 409, "not_ready")


def test_two_clocks_count_no_second_twice(player, api, other_api):
    api.clock.advance(seconds=300)
    other_api.clock.advance(seconds=120)
    assert gold(player) == 5
    behind = elsewhere(player, other_api)
    refused(claim(behind, "away"), 409, "not_ready")
    ok(behind.save({}))
    refused(claim(player, "away"), 409, "not_ready")


def test_a_reset_drops_what_was_banked(player, api):
    api.clock.advance(seconds=300)
    player.open()
    reset(player)
    api.clock.advance(seconds=300)
    refused(claim(player, "away"), 409, "not_ready")
