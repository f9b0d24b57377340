"""Damage to the monolith is noticed, is never served, and costs as few versions as it can."""

import pytest

from tests.core.facade.tables import assert_parts_equal_monolith, elsewhere, large_save, parts, sql
from tests.support.app import serving
from tests.support.client import compact, key, ok, put, refused

GAME = 'inventory = { authority = "server", bags = ["/bag"] }'

HARMS = {
    "flipped": "UPDATE save_journal SET {0} = set_byte({0}, 30, get_byte({0}, 30) # 1)",
    "cut": "UPDATE save_journal SET {0} = substring({0} for 20)",
    "null": "UPDATE save_journal SET {0} = NULL",
    "deleted": "DELETE FROM save_journal",
}
harms = pytest.mark.parametrize("how", HARMS)


@pytest.fixture(scope="module")
def servers(database_url):
    with serving(database_url, GAME) as warm, serving(database_url, GAME, cache_mb=0) as cold:
        yield warm, cold


def at(ver):
    return large_save() | {"run": {"hp": ver, "log": list(range(ver % 7))}}


@pytest.fixture
def tabs(servers):
    """One tab at ver 5, as seen by a server that remembers it and by one that does not."""
    here = servers[0].player()
    for ver in range(1, 6):
        ok(here.save(at(ver)))
    return here, elsewhere(servers[1], here)


def harm(player, how, column, ver):
    player.api.sql(f"{HARMS[how].format(column)} WHERE account_id = $1 AND ver = $2", player.account, ver)


def assert_whole_again(player):
    ok(player.patch(put("/run/mp", 1)))
    assert player.data()["run"]["mp"] == 1
    assert_parts_equal_monolith(player)
    assert player.flags()["save_damaged"] == 1


@harms
def test_a_damaged_delta_falls_back_to_the_version_before_it(tabs, how):
    _, cold = tabs
    harm(cold, how, "delta", 4)
    loaded = cold.get("/api/save")
    assert (loaded["ver"], loaded["lost"]) == (6, [{"after_ver": 3, "before_ver": 6}])
    assert cold.text() == compact(at(3))
    cold.open()
    assert_whole_again(cold)


def test_the_client_that_is_ahead_is_told_and_its_save_is_kept(tabs):
    _, cold = tabs
    harm(cold, "flipped", "delta", 4)
    problem = refused(cold.save(at(6)), 409, "stale_epoch")
    assert (problem["why"], problem["current"]["data"]) == ("restore", at(3))
    [kept] = [each for each in cold.history() if each["why"] == "refused"]
    assert ok(cold.api.ops("version", account=cold.account, id=kept["id"]))["data"] == at(6)


@harms
def test_a_worker_that_remembers_the_save_loses_nothing(tabs, how):
    warm, cold = tabs
    harm(warm, how, "delta", 4)
    assert (warm.get("/api/save")["ver"], cold.text()) == (5, compact(at(5)))
    assert_whole_again(cold)


@harms
def test_a_damaged_base_is_rebuilt_from_the_parts(tabs, how):
    _, cold = tabs
    harm(cold, how, "base", 1)
    ok(cold.edit(at(5), at(6)))
    assert cold.text() == compact(at(6))
    assert_whole_again(cold)


def test_with_the_parts_gone_too_the_base_before_leads_to_the_same_save(tabs):
    warm, cold = tabs
    while parts(warm)["journal_entries"]:
        ok(warm.save(at(warm.ver + 1)))
    fold = warm.ver
    ok(warm.save(at(fold + 1)))
    harm(warm, "flipped", "base", fold)
    sql(warm, "DELETE FROM save_parts")
    cold.ver = warm.ver
    assert ok(cold.api.ops("version", account=cold.account, ver=fold))["data"] == at(fold)
    assert (cold.get("/api/save")["ver"], cold.text()) == (fold + 1, compact(at(fold + 1)))
    assert_whole_again(cold)


def test_with_nothing_left_the_realm_is_empty_and_can_be_saved_to(tabs):
    _, cold = tabs
    harm(cold, "flipped", "base", 1)
    sql(cold, "DELETE FROM save_parts")
    opened = cold.open()
    assert (opened["data"], opened["lost"]) == (None, [{"after_ver": 0, "before_ver": 6}])
    ok(cold.save(at(7)))
    assert_whole_again(cold)


def test_a_grant_whose_ack_was_lost_is_offered_again_and_its_item_is_no_duplicate(tabs):
    warm, cold = tabs
    grant = warm.gift("rusty-sword")
    holding = at(6) | {"bag": grant["items"], "grantAck": {"through": grant["seq"]}}
    ok(warm.save(holding))
    assert warm.pending() == []
    harm(warm, "flipped", "delta", 6)
    assert cold.open()["data"] == at(5)
    assert [each["seq"] for each in cold.pending()] == [grant["seq"]]
    assert ok(cold.save(holding))["pending"] == 0
    assert cold.flags().keys() == {"save_damaged"}


def test_a_history_copy_that_rests_on_damage_is_refused(tabs):
    warm, cold = tabs
    ok(warm.save(at(6), force=True))
    [kept] = [each for each in warm.history() if each["why"] == "force"]
    harm(warm, "flipped", "delta", 4)
    answer = cold.ops("rollback", {"request_id": key(), "id": kept["id"]})
    assert "damaged" in refused(answer, 404, "not_found")["detail"]
    assert warm.text() == compact(at(6))


def test_a_pin_does_not_rest_on_the_journal(tabs):
    warm, cold = tabs
    number = ok(warm.ops("pin", {"request_id": key()}))["id"]
    ok(warm.save(at(6)))
    harm(warm, "flipped", "base", 1)
    assert ok(cold.api.ops("version", account=cold.account, id=number))["data"] == at(5)


def test_a_fallback_does_not_make_the_time_that_was_played_look_like_time_away(tabs):
    warm, cold = tabs
    warm.api.clock.advance(hours=2)
    last = ok(warm.save(at(6)))["saved_at"]
    harm(warm, "flipped", "delta", 2)
    assert cold.get("/api/save")["saved_at"] == last
