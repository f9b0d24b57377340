from tests.ops.backup.site import Site
from tests.support.client import key, ok, refused


def preview(player, door, **body):
    return player.ops("preview", {"door": door, "body": body})


def test_a_preview_leaves_no_trace_and_the_write_then_answers_the_same(serve, own_database_url):
    api = serve(url=own_database_url)
    player = api.player()
    items = player.gift("oak-club", "ember-dagger", currency={"gold": 50})["items"]
    [lost] = player.gift("rusty-sword", expires_in=1)["items"]
    ok(player.save({"heroName": "Ash", "maxFloor": 1, "bag": items, "grantAck": {"through": 1}}))
    api.clock.advance(seconds=2)
    # Version 2 has an unusable uid, so a rollback to it raises a flag.
    for bag in ([{"uid": {}}], []):
        ok(player.ops("restore", {"request_id": key(), "data": {"heroName": f"Bo {len(bag)}", "bag": bag}}))
    api.sql("DELETE FROM flags")
    api.clock.advance(minutes=1)

    def everything():
        kept = api.sql("SELECT s::text FROM saves s UNION ALL SELECT j::text FROM save_journal j ORDER BY 1")
        return Site(api, None).dump(), kept, player.text()

    for door, body in {
        "grants": {"gid": "g", "items": [{"lane": "weapon"}], "currency": {"gold": 5}},
        "redeliver": {"request_id": "a", "uid": lost["uid"]},
        "pin": {"request_id": "b", "id": 1},
        "unpin": {"request_id": "c", "id": 1},
        "rollback": {"request_id": "d", "ver": 2},
        "revoke": {"request_id": "e", "seq": 1},
        "scores/remove": {"request_id": "f", "board": "floors"},
        "reset": {"request_id": "h"},
    }.items():
        before = everything()
        response = preview(player, door, **body)
        assert (everything(), response.headers["grantlane-cost"][:7]) == (before, "rows=0,"), door
        assert ok(player.ops(door, body)) == ok(response)["answer"], door
        assert everything() != before, door
    assert "uid_unusable" in player.flags()


def test_a_preview_shows_what_will_happen_and_no_more(player):
    club, dagger = player.gift("oak-club", "ember-dagger", currency={"gold": 50})["items"]
    ok(player.save({"bag": [club, dagger], "grantAck": {"through": 1}}))
    sword, bow = player.gift("rusty-sword", "hunters-bow", currency={"gold": -45})["items"]
    ok(player.save({"bag": [club, dagger, sword, bow], "grantAck": {"through": 2}}))
    sale = {"request_id": key(), "uids": [club["uid"], bow["uid"]], "reason": "sell"}
    ok(player.request("POST", "/api/dismantle", sale | {"epoch": player.epoch, "base_ver": player.ver}))

    effects = ok(preview(player, "rollback", request_id=key(), ver=1))["effects"]
    assert (effects["save"]["came"], effects["balances"], effects["killed"]) == ([], [], {})
    assert [each["name"] for each in effects["save"]["went"]] == ["Rusty Sword"]
    assert (effects["opened"], effects["offered"]) == (1, {"Rusty Sword": 1})

    effects = ok(preview(player, "revoke", request_id=key(), seq=1))["effects"]
    assert effects["killed"] == effects["removed"] == {"Ember Dagger": 1}
    assert effects["balances"] == [{"currency": "gold", "before": player.wallet()["gold"], "after": 0}]

    refused(preview(player, "grants", gid=key(), currency={"gold": -999}), 409, "insufficient_funds")
    refused(preview(player, "grants", gid=key(), currency={"no spaces": 1}), 400, "bad_request")
    refused(preview(player, "delete", confirm=player.account), 400, "bad_request")


def test_a_preview_starts_from_the_same_save_as_the_write_when_the_stored_one_is_damaged(player):
    for floor in (1, 2, 3):
        ok(player.save({"maxFloor": floor}))
    player.api.sql(
        "UPDATE save_journal SET delta = NULL, base = NULL WHERE account_id = $1 AND ver = 3", player.account
    )
    body = {"request_id": key(), "ver": 1}
    shown = ok(preview(player, "rollback", **body))
    assert shown["effects"]["save"]["changes"] == [{"path": "/maxFloor", "before": "3", "after": "1"}]
    assert player.data() == {"maxFloor": 3}
    assert ok(player.ops("rollback", body)) == shown["answer"]
