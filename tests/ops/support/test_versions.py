"""Reading, comparing, pinning and restoring versions."""

import pytest

from grantlane.core.save.thinning import MAX_PINS
from grantlane.ops.support import differences
from tests.ops.support.timelines import write
from tests.support.client import key, noise, ok, refused

ODD = b'{"z":1.50,"a":"\\u0000\\ud83d\\/","n":1e999}'


def upload(player, data, request_id="r1"):
    return player.api.http.post(
        "/api/ops/restore",
        params={"account": player.account},
        content=b'{"request_id":"%b", "data":%b}' % (request_id.encode(), data),
        headers={"Authorization": f"Bearer {player.api.ops_key}"},
    )


def newest(player, why):
    return next(each["id"] for each in player.history() if each["why"] == why)


def test_a_good_save_is_restored_after_an_empty_one_replaced_it(plain):
    player = plain.player()
    ok(player.save({"gold": 1}))
    ok(player.save(ODD))
    ok(player.save({}))
    good = newest(player, "shrink")
    assert player.ops("version", id=good).content.endswith(b'"data":%b}' % ODD)
    ok(write(player, "rollback", id=good))
    assert player.text() == ODD


def test_a_pin_outlives_rotation_and_unpinning_ends_that(plain):
    player = plain.player()

    def rotate(times):
        for n in range(times):
            plain.clock.advance(days=31)
            player.open()
            ok(player.save({"n": n}, force=True))

    ok(player.save({"n": "first"}))
    ok(player.save({"n": "second"}))
    pinned = [ok(write(player, "pin", id=1, note="ticket 7"))["id"], ok(write(player, "pin"))["id"]]
    rotate(24)
    assert {each["id"]: each["pin"] for each in player.history() if each["pin"] is not None} == {
        1: "ticket 7",
        2: "",
    }
    assert [ok(player.ops("version", id=each))["data"]["n"] for each in pinned] == ["first", "second"]
    assert [each["why"] for each in player.history()].count("force") == 20
    ok(write(player, "unpin", id=2))
    rotate(1)
    refused(player.ops("version", id=2), 404, "not_found")
    assert [each["why"] for each in player.history()].count("force") == 20
    ok(write(player, "reset"))
    ok(write(player, "rollback", id=1))
    assert player.data() == {"n": "first"}


def test_pins_are_limited_and_replay(player):
    refused(write(player, "pin"), 404, "not_found")
    ok(player.save({}))
    refused(write(player, "pin", id=9), 404, "not_found")
    refused(write(player, "unpin", id=1), 404, "not_found")
    first = ok(write(player, "pin", request_id="p"))
    assert ok(write(player, "pin", request_id="p")) == first | {"replayed": True}
    for _ in range(MAX_PINS - 1):
        ok(write(player, "pin"))
    assert refused(write(player, "pin", id=1), 400, "bad_request")["limit"] == MAX_PINS
    ok(write(player, "pin", id=first["id"], note="a new note takes no place"))


def test_an_upload_is_restored_byte_for_byte_once_and_can_be_undone(player):
    ok(player.save({"maxFloor": 9}))
    assert ok(upload(player, ODD)) == {"ver": 2, "generation": 1, "replayed": False}
    assert player.text() == ODD
    assert ok(upload(player, ODD))["replayed"]
    refused(upload(player, b"{}"), 422, "key_reused")
    assert refused(player.save({"maxFloor": 9}), 409, "stale_epoch")["why"] == "restore"
    ok(write(player, "rollback", id=newest(player, "restore")))
    assert player.data() == {"maxFloor": 9}


def test_an_upload_brings_back_no_dead_item(player):
    [club] = player.gift("oak-club")["items"]
    ok(write(player, "revoke", seq=1))
    ok(write(player, "restore", data={"bag": [club]}))
    assert player.data() == {"bag": []}


def test_an_upload_may_be_as_large_as_a_save_and_no_larger(serve):
    player = serve("[limits]\nsave_bytes = 1_500_000").player()
    ok(write(player, "restore", data={"a": noise(1, 1_400_000)}))
    assert (
        refused(write(player, "restore", data={"a": noise(1, 1_600_000)}), 413, "too_large")["limit"]
        == 1_500_000
    )


@pytest.mark.parametrize("data", [b"[]", b"{", b'{},"other":1', b'{"a":' * 300 + b"1" + b"}" * 300], ids=len)
def test_a_bad_upload_changes_nothing(player, data):
    refused(upload(player, data), 400, "bad_request")
    assert player.get("/api/save")["ver"] == 0


def test_a_refused_save_is_restored_and_that_is_undone(player):
    ok(player.save({"maxFloor": 9}))
    refused(player.save({"maxFloor": 30}, base_ver=0), 409, "version_conflict")
    ok(write(player, "rollback", id=newest(player, "refused")))
    assert player.data() == {"maxFloor": 30}
    ok(write(player, "rollback", id=newest(player, "rollback")))
    assert player.data() == {"maxFloor": 9}


def test_comparing_names_paths_and_the_items_that_came_and_went(player):
    one, two, moved = player.gift("oak-club", "oak-club", "oak-club")["items"]
    ok(player.save({"maxFloor": 1, "bag": [one, moved]}))
    ok(player.save({"maxFloor": 2, "bag": [two], "souls": [moved]}))
    compared = ok(player.ops("compare", old=1))
    assert compared["changes"][0] == {"path": "/maxFloor", "before": "1", "after": "2"}
    assert [[each["uid"] for each in compared[side]] for side in ("came", "went")] == [
        [two["uid"]],
        [one["uid"]],
    ]
    assert ok(player.ops("compare", old=1, new=ok(write(player, "pin"))["id"])) == compared
    assert ok(player.ops("compare", old=1, new=1)) == {"changes": [], "came": [], "went": [], "more": False}
    cut = ok(player.ops("compare", old=1, limit=1))
    assert (len(cut["changes"]), cut["more"], compared["more"]) == (1, True, False)
    refused(player.ops("compare", old=99), 404, "not_found")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (b'{"a":1,"b":2}', b'{"b":2,"a":1}', []),
        (b'{"a":null}', b'{"a/b":0}', [("/a", "null", None), ("/a~1b", None, "0")]),
        (b'{"a":[1,2,3,4]}', b'{"a":[1,3,4]}', [("/a/1", "2", None)]),
        (b'{"a":[]}', b'{"a":{}}', [("/a", "[]", "{}")]),
        (b'{"\\ud83d":"\\ud83d"}', b"{}", [("/\\ud83d", '"\\ud83d"', None)]),
        (b"{}", b'{"a":"%b"}' % ("é" * 300).encode(), [("/a", None, '"' + "é" * 199 + "...")]),
    ],
)
def test_differences(old, new, expected):
    assert [(each.path, each.before, each.after) for each in differences.differences(old, new)] == expected


def test_past_its_allowance_a_comparison_reports_containers_whole(monkeypatch):
    monkeypatch.setattr(differences, "_WORK_BYTES", 1)
    assert [each.path for each in differences.differences(b'{"a":{"b":1}}', b'{"a":{"b":2}}')] == ["/a"]


def test_a_write_with_a_misspelled_realm_does_not_fall_on_main(tower, player):
    ok(player.save({"n": 1}))
    answer = tower.ops("reset", {"request_id": key()}, account=player.account, relam="season")
    assert "relam" in refused(answer, 400, "bad_request")["detail"]
    assert player.data() == {"n": 1}
