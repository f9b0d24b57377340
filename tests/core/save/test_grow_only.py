import pytest

from tests.support.client import ok, put, refused

RISING = [
    (b"9", b"10"),
    (b"-1", b"0"),
    (b"9007199254740992", b"9007199254740993"),
    (b'"9"', b"10"),
    (b"1e400", b'"1e401"'),
    (b'"1.3e+159599211876"', b'"1.30000000000000000001e+159599211876"'),
    (b'"9e+159599211876"', b'"Infinity"'),
]


def xp(value):
    return b'{"playerXp":%b}' % value


@pytest.mark.parametrize(("low", "high"), RISING)
def test_a_number_may_rise_and_not_fall(player, low, high):
    ok(player.save(xp(low)))
    ok(player.save(xp(high)))
    assert refused(player.save(xp(low)), 409, "regression")["path"] == "/playerXp"
    assert player.text() == xp(high)


def test_another_spelling_is_no_fall(player):
    for spelling in (b"100", b"1e2", b'"100.0"', b"100"):
        ok(player.save(xp(spelling)))
    assert player.flags() == {}


@pytest.mark.parametrize("data", [{"classXp": {"mage": 0}}, {"classXp": {}}, {"classXp": 7}, {}])
def test_a_member_may_not_fall_or_vanish(player, data):
    ok(player.save({"classXp": {"mage": 1}}))
    assert "/classXp/mage" in refused(player.save(data), 409, "regression")["detail"]


def test_a_patch_is_held_to_the_same_rule(player):
    ok(player.save({"maxFloor": 2}))
    refused(player.patch([{"op": "move", "from": "/maxFloor", "path": "/old"}]), 409, "regression")
    ok(player.patch(put("/maxFloor", 1) + put("/maxFloor", 3)))


@pytest.mark.parametrize("value", [b"null", b'"NaN"', b"true", b'{"mantissa":1}'])
def test_a_number_cannot_fall_by_way_of_another_value(player, value):
    ok(player.save(xp(b"5e9")))
    assert "no longer a number" in refused(player.save(xp(value)), 409, "regression")["detail"]
    refused(player.save(xp(b"0")), 409, "regression")


def test_a_value_that_was_no_number_may_change_and_is_flagged(player):
    ok(player.save(xp(b'{"mantissa":2}')))
    ok(player.save(xp(b'{"mantissa":1}')))
    assert player.flags() == {"grow_only_not_a_number": 1}


def test_force_skips_only_this_rule_and_keeps_what_it_replaces(player):
    ok(player.save({"maxFloor": 8}))
    ok(player.save({"maxFloor": 9}))
    refused(player.save({}, force=True, epoch="old"), 409, "stale_epoch")
    refused(player.save({}, force=True, base_ver=1), 409, "version_conflict")
    refused(player.save({"grantAck": {"through": 1}}, force=True), 422, "bad_ack")

    ok(player.save({"maxFloor": 1}, force=True))
    kept = player.history()[0]
    assert (kept["why"], kept["ver"], kept["summary"]) == ("force", 2, {"/maxFloor": 9})
