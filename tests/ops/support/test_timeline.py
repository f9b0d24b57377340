import pytest

from grantlane.platform.web import cursors
from tests.support.client import key, ok, refused


def events(player, **params):
    page = ok(player.ops("timeline", **params))
    return page["events"] + (events(player, **params | {"cursor": page["next"]}) if page["next"] else [])


def of_kind(player, kind):
    return [each["detail"] for each in events(player) if each["kind"] == kind]


def test_where_did_my_sword_go(tower, player):
    [sword] = player.gift("oak-club", currency={"gold": 5})["items"]
    for step in (
        lambda: player.save({"bag": [sword], "grantAck": {"through": 1}}),
        lambda: player.battle(won=False, event_id="e1"),
        lambda: player.save({"bag": [], "grantAck": {"through": 1}}),
    ):
        tower.clock.advance(seconds=5)
        ok(step())
    story = events(player)[::-1]
    kinds = [each["kind"] for each in story]
    assert kinds[:5] == ["grant", "ledger", "version", "battle", "flag"]
    assert {"ack", "tomb"} <= set(kinds[5:])
    assert story[3]["detail"] == {"event_id": "e1", "credited": False, "reason": "lost"}
    for limit in (1, 3):
        assert events(player, limit=limit) == story[::-1]

    player.gift("oak-club")
    tomb, again, first = (each["detail"] for each in events(player, uid=sword["uid"]))
    assert (first["state"], first["items"]) == ("acked", [{"uid": sword["uid"], "id": "oak-club"}])
    assert (again["source"], again["state"]) == ("correction", "pending")
    assert (tomb["reason"], tomb["dead"], tomb["place"]) == ("missing", False, "/bag")


def test_pages_miss_nothing_when_the_clock_has_gone_back(tower, player):
    for seconds in (60, -120, 30, 30):
        tower.clock.advance(seconds=seconds)
        player.gift(currency={"gold": 1})
        ok(player.battle(won=False))
    whole = events(player)
    assert [each["seq"] for each in of_kind(player, "grant")] == [4, 3, 2, 1]
    assert len(of_kind(player, "ledger")) == 4 and events(player, limit=1) == events(player, limit=3) == whole


def test_each_state_of_a_grant(tower, player):
    player.gift()
    ok(player.ops("reset", {"request_id": key()}))
    player.open()
    player.gift(expires_in=1), player.gift(), player.gift(), player.gift()
    ok(player.ops("revoke", {"request_id": key(), "seq": 3}))
    ok(player.save({"grantAck": {"also": [4]}}))
    tower.clock.advance(seconds=2)
    states = [each["state"] for each in of_kind(player, "grant")]
    assert states == ["pending", "acked", "revoked", "expired", "closed"]
    assert [each["seq"] for each in of_kind(player, "revoke")] == [3]
    assert [each["also"] for each in of_kind(player, "ack")] == [[4]]


def test_a_battle_that_dropped_shows_once_with_its_grant(player):
    grant = ok(player.battle(event_id="e2"))["grant"]
    [battle] = of_kind(player, "battle")
    assert (battle["event_id"], battle["seq"], battle["currency"]) == ("e2", 1, grant["currency"])
    assert of_kind(player, "grant") == []


def test_another_realm_and_another_account_stay_out(tower, player):
    player.gift("oak-club", currency={"gold": 1})
    assert events(tower.player(player.device, "second")) == events(tower.player()) == []


@pytest.mark.parametrize(
    "cursor",
    [
        "?",
        cursors.write(("2030-01-01T00:00:00", 0, 0, "")),
        cursors.write(("2030-01-01T00:00:00Z", 0, 0, "\0")),
    ],
)
def test_a_bad_cursor(player, cursor):
    refused(player.ops("timeline", cursor=cursor), 400, "bad_request")
