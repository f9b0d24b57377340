from tests.support.client import key, ok, refused


def quote(player, uids, reason):
    return player.request("POST", "/api/payouts", {"uids": uids, "reason": reason})


def test_a_quote_is_what_is_then_paid_and_writes_nothing(tower):
    player = tower.player()
    items = player.gift("oak-club", "hunters-bow")["items"]
    club, rare = uids = [item["uid"] for item in items]
    ok(player.save({"bag": items, "grantAck": {"through": 1, "also": []}}))
    answer = quote(player, [*uids, "forged", 7], "dismantle")
    assert ok(answer)["payouts"] == {club: {"gold": 3}, rare: {"gold": 15}}
    assert answer.headers["grantlane-cost"].startswith("rows=0,")
    assert ok(quote(player, [club], "sell"))["payouts"] == {club: {"gold": 5}}
    assert ok(quote(player, [club], "eat"))["payouts"] == {club: {}}

    body = {"epoch": player.epoch, "request_id": key(), "base_ver": player.ver, "uids": [rare]}
    assert ok(player.request("POST", "/api/dismantle", body))["grant"]["currency"] == {"gold": 15}
    assert ok(quote(player, uids, "dismantle"))["payouts"].keys() == {club}
    assert ok(quote(tower.player(), uids, "sell"))["payouts"] == {}
    refused(quote(player, [club] * 1001, "sell"), 400, "bad_request")
