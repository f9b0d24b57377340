"""Epochs, versions, and the order of the checks."""

import pytest

from tests.support.client import compact, key, ok, put, refused


def test_a_new_realm_is_empty(tower):
    opened = tower.player(opened=False).open()
    assert [opened[name] for name in ("ver", "data", "saved_at", "write_id")] == [0, None, None, None]
    assert opened["server_time"] == tower.clock.now.isoformat().replace("+00:00", "Z")


def test_a_save_answers_with_its_size_and_what_is_pending(player):
    player.gift(currency={"gold": 1})
    for ver in (1, 2):
        assert ok(player.save({"a": ver})) == {
            "ver": ver,
            "saved_at": player.get("/api/save")["server_time"],
            "replayed": False,
            "bytes": 7,
            "limit": 16_000_000,
            "pending": 1,
        }


def test_reading_takes_nothing_over(tower, player):
    assert "epoch" not in tower.player(player.device, opened=False).get("/api/save")
    ok(player.save({}))


def test_a_realm_that_was_never_opened_takes_no_save(tower):
    player = tower.player(opened=False)
    assert refused(player.save({}), 409, "stale_epoch")["why"] == "new"
    assert player.get("/api/me")["realms"] == []


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("stale_epoch", {"epoch": "old"}),
        ("version_conflict", {"base_ver": 0}),
        ("version_conflict", {"base_ver": 2}),
        ("regression", {}),
    ],
)
def test_each_conflict_carries_the_stored_save(player, whole, code, fields):
    data = {"heroName": "Ada", "maxFloor": 3, "run": {}}
    saved = ok(player.save(data, write_id="first"))
    answer = player.save({"maxFloor": 2}, **fields) if whole else player.patch(put("/maxFloor", 2), **fields)
    assert refused(answer, 409, code)["current"] == {
        "ver": 1,
        "generation": 1,
        "saved_at": saved["saved_at"],
        "write_id": "first",
        "summary": {"/heroName": "Ada", "/maxFloor": 3},
        "data": data,
    }


def test_the_checks_run_in_order(player):
    """One request breaks every rule, and is mended a rule at a time."""
    ok(player.save({"maxFloor": 3}, write_id="used"))
    ack, fall = put("/grantAck", {"through": 9}), put("/maxFloor", 1)
    body = {"epoch": "old", "base_ver": 7, "write_id": "used", "consume": 1, "padding": "x" * 17_100_000}
    body["patch"] = [{"op": "remove", "path": "/none"}, *fall, *ack]

    def send(**headers):
        return player.request("PATCH", "/api/save", compact(body), headers=headers)

    refused(send(Authorization="Bearer nobody"), 401, "unauthorized")
    for status, code, mend in [
        (413, "too_large", {"padding": ""}),
        (400, "bad_request", {"consume": []}),
        (422, "key_reused", {"write_id": key()}),
        (409, "stale_epoch", {"epoch": player.epoch}),
        (409, "version_conflict", {"base_ver": 1}),
        (422, "bad_patch", {"patch": fall + ack}),
        (409, "regression", {"patch": ack}),
        (422, "bad_ack", {"patch": []}),
    ]:
        refused(send(), status, code)
        body |= mend
    assert ok(send())["ver"] == 2


def test_a_patch_is_all_or_nothing(player):
    refused(player.patch(put("/a", 1)), 422, "bad_patch")
    ok(player.save({"a": 1}))
    refused(player.patch([*put("/a", 2), {"op": "test", "path": "/a", "value": 1}]), 422, "bad_patch")
    refused(player.patch([{"op": "replace", "path": "", "value": []}]), 422, "bad_patch")
    assert player.data() == {"a": 1}


def test_a_replaced_tab_learns_it_without_uploading(tower, player):
    ok(player.save({}))
    before = player.get("/api/save/status", epoch=player.epoch)
    assert (before["stale"], before["why"], before["ver"]) == (False, None, 1)

    second = tower.player(player.device)
    assert player.get("/api/save/status", epoch=player.epoch) == before | {"stale": True, "why": "open"}
    ok(second.save({}))
    refused(player.request("GET", "/api/save/status"), 400, "bad_request")
