from functools import partial

from tests.support.client import key, ok, refused, together


def test_a_rollback_is_a_new_version_and_retires_the_epoch(player):
    old = b'{"maxFloor":1.0,"name":"\\ud83d"}'
    ok(player.save(old))
    ok(player.save({"maxFloor": 5, "name": "a whole name"}, write_id="w"))

    assert ok(player.ops("rollback", {"request_id": key(), "id": player.history()[0]["id"]}))["ver"] == 3
    assert player.text() == old
    assert (player.history()[0]["why"], player.history()[0]["ver"]) == ("rollback", 2)
    # A replay here would tell the client that its save still stands.
    again = player.save({"maxFloor": 5, "name": "a whole name"}, write_id="w", base_ver=1)
    assert refused(again, 409, "stale_epoch")["why"] == "rollback"


def test_a_reset_starts_a_generation_in_that_realm_alone(tower, player):
    other = tower.player(player.device, "second")
    for each in (player, other):
        ok(each.save({"maxFloor": 5}))

    answer = ok(player.ops("reset", {"request_id": key()}))
    assert (answer["ver"], answer["generation"]) == (2, 2)
    current = refused(player.save({"maxFloor": 6}), 409, "stale_epoch")["current"]
    assert (current["generation"], current["data"]) == (2, None)
    assert [each["ver"] for each in player.history() if each["why"] == "reset"] == [1]

    player.open()
    assert ok(player.save({"maxFloor": 0}))["ver"] == 3
    assert other.data() == {"maxFloor": 5}
    ok(other.save({"maxFloor": 6}))


def test_repeats_change_nothing_even_in_flight(player):
    ok(player.save({"a": 1}))
    for door, body in [("reset", {"request_id": "a"}), ("rollback", {"request_id": "b", "id": 1})]:
        answers = [ok(each) for each in together(*[partial(player.ops, door, body)] * 3)]
        assert sorted(each["replayed"] for each in answers) == [False, True, True]
        assert {each["ver"] for each in answers} == {player.open()["ver"]}
        ok(player.ops(door, body))
        ok(player.save({"a": 2}))
    refused(player.ops("rollback", {"request_id": "b", "id": 2}), 422, "key_reused")
    refused(player.ops("reset", {"request_id": "b"}), 422, "key_reused")


def test_what_is_not_there_is_not_found_and_spends_no_key(tower, player):
    ok(player.save({}))
    refused(player.ops("rollback", {"request_id": "r", "id": 99}), 404, "not_found")
    refused(tower.ops("reset", {"request_id": "r"}, account=player.account, realm="none"), 404, "not_found")
    refused(tower.ops("reset", {"request_id": "r"}, account=key()), 404, "not_found")
    refused(tower.ops("reset", {"request_id": "r"}), 400, "bad_request")
    assert not ok(player.ops("rollback", {"request_id": "r", "id": 1}))["replayed"]
