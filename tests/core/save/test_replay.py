import gzip
import json
from functools import partial

import pytest

from tests.support.client import ok, put, refused, together


def test_a_repeat_gets_the_first_answer(tower, player):
    for method, field, value in [("POST", "data", {"a": 1}), ("PATCH", "patch", put("/b", 2))]:
        body = player.body(field, value)
        first = ok(player.request(method, "/api/save", body))
        tower.clock.advance(seconds=5)
        player.gift(currency={"gold": 1})
        assert ok(player.request(method, "/api/save", body)) == first | {"replayed": True}
        player.ver = first["ver"]
    assert player.get("/api/save")["ver"] == 2


def test_epoch_compression_and_white_space_are_not_content(player):
    first = ok(player.save({"a": [1]}, write_id="w"))
    assert player.open()["write_id"] == "w"
    body = json.dumps(json.loads(player.body("data", {"a": [1]}, write_id="w", base_ver=0)), indent=2)
    again = player.request(
        "POST", "/api/save", gzip.compress(body.encode()), headers={"Content-Encoding": "gzip"}
    )
    assert ok(again) == first | {"replayed": True}


@pytest.mark.parametrize(
    "other",
    [{"data": {"a": 2}}, {"base_ver": 1}, {"force": True}, {"consume": [{"uid": "u", "reason": "sell"}]}],
)
def test_a_key_with_other_content_is_refused(player, other):
    ok(player.save({"a": 1}, write_id="w"))
    refused(player.save(**{"data": {"a": 1}, "write_id": "w", "base_ver": 0} | other), 422, "key_reused")
    assert player.data() == {"a": 1}


def test_a_refusal_spends_no_key(player):
    ok(player.save({"maxFloor": 2}))
    refused(player.save({"maxFloor": 1}, write_id="w"), 409, "regression")
    refused(player.save({"maxFloor": 2, "grantAck": {"through": 5}}, write_id="w"), 422, "bad_ack")
    assert not ok(player.save({"maxFloor": 3}, write_id="w"))["replayed"]


def test_only_the_last_write_replays(player):
    ok(player.save({"a": 1}, write_id="w"))
    ok(player.save({"a": 2}))
    refused(player.save({"a": 1}, write_id="w", base_ver=0), 409, "version_conflict")


@pytest.mark.parametrize("force", [False, True], ids=["without the lock", "under the lock"])
def test_copies_in_flight_together_land_once(player, force):
    for ver in range(1, 6):
        body = player.body("data", {"n": ver}, force=force)
        answers = [ok(each) for each in together(*[partial(player.request, "POST", "/api/save", body)] * 4)]
        assert sorted(each["replayed"] for each in answers) == [False, True, True, True]
        assert {each["ver"] for each in answers} == {ver}
        player.ver = ver


def test_a_repeated_open_takes_nothing_over(tower, player):
    first = player.open(request_id="r")
    assert player.open(request_id="r") == first | {"replayed": True}
    second = tower.player(player.device)
    assert player.open(request_id="r")["epoch"] == first["epoch"]
    ok(second.save({}))
