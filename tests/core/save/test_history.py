from datetime import datetime, timedelta
from itertools import pairwise

from tests.support.client import key, ok, put, refused


def kept(player, why):
    return [version for version in player.history() if version["why"] == why]


def test_timed_copies_are_spaced_in_time_not_in_saves(tower, player):
    for floor in range(1, 6):
        ok(player.save({"maxFloor": floor}))
    assert [version["ver"] for version in player.history()] == [1]

    tower.clock.advance(minutes=10)
    ok(player.patch(put("/maxFloor", 6)))
    ok(player.patch(put("/maxFloor", 7)))
    assert [(each["ver"], each["summary"]["/maxFloor"]) for each in player.history()] == [(5, 5), (1, 1)]


def test_twenty_copies_thin_out_toward_thirty_days(tower, player):
    for step in [timedelta(hours=12)] * 100 + [timedelta(minutes=10)] * 30:
        tower.clock.now += step
        ok(player.save({"a": player.ver}))

    ages = [tower.clock.now - datetime.fromisoformat(each["saved_at"]) for each in player.history()]
    assert len(ages) == 20 and ages == sorted(ages)
    assert ages[0] <= timedelta(minutes=10)
    assert ages[-2] <= timedelta(days=31) and timedelta(days=30) <= ages[-1] <= timedelta(days=50)
    for near, far in pairwise(timedelta(hours=hours) for hours in (0, 1, 6, 72, 240, 720)):
        assert any(near < age <= far for age in ages), (near, far)


def test_a_save_that_shrinks_by_half_keeps_the_one_before(player):
    for size in (1000, 501):
        ok(player.save({"a": "x" * (size - 8)}))
    assert kept(player, "shrink") == []
    ok(player.patch(put("/a", "x" * 242)))
    assert [(each["ver"], each["bytes"]) for each in kept(player, "shrink")] == [(2, 501)]


def test_refused_saves_are_kept_once_a_minute_and_can_be_recovered(tower, player):
    ok(player.save({"maxFloor": 1}))
    for floor, wait in [(2, 59), (3, 1), (4, 0)]:
        refused(player.save({"maxFloor": floor}, epoch="old"), 409, "stale_epoch")
        tower.clock.advance(seconds=wait)
    versions = kept(player, "refused")
    assert [each["summary"]["/maxFloor"] for each in versions] == [4, 2]

    ok(player.ops("rollback", {"request_id": key(), "id": versions[0]["id"]}))
    assert player.data() == {"maxFloor": 4}


def test_each_of_two_conflicts_within_a_minute_keeps_its_losing_side(player):
    for floor in (1, 2, 3):
        ok(player.save({"maxFloor": floor}))
    for base_ver in (1, 2, 2, 1, 99):
        refused(player.save({"maxFloor": 10 * base_ver}, base_ver=base_ver), 409, "version_conflict")
    assert [each["summary"]["/maxFloor"] for each in kept(player, "refused")] == [20, 10]


def test_refusals_do_not_push_out_good_copies(tower, player):
    ok(player.save({"maxFloor": 1}))
    for _ in range(25):
        tower.clock.advance(minutes=1)
        refused(player.save({}), 409, "regression")
    assert (len(kept(player, "timed")), len(kept(player, "refused"))) == (1, 10)


def test_a_save_refused_for_its_ack_is_recovered_with_a_sound_one(player):
    refused(player.save({"a": 1, "grantAck": {"through": 9}}), 422, "bad_ack")
    ok(player.ops("rollback", {"request_id": key(), "id": player.history()[0]["id"]}))
    data = player.open()["data"]
    assert data == {"a": 1, "grantAck": {"through": 0, "also": []}}
    ok(player.save(data))
