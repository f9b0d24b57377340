from tests.support.client import key, ok, refused


def test_a_drop_outlives_a_lost_save_and_arrives_once(tower):
    first = tower.player()
    [item] = ok(first.battle())["grant"]["items"]

    again = tower.player(first.device)
    [grant] = again.pending()
    assert grant["items"] == [item]
    saved = ok(again.save({"bag": [item], "grantAck": {"through": grant["seq"]}}))

    assert (saved["ver"], saved["pending"]) == (1, 0)
    assert again.pending() == []
    assert [row["uid"] for row in again.inventory()["rows"]] == [item["uid"]]
    assert again.wallet() == {"gold": 10}
    refused(first.save({}), 409, "stale_epoch")


def test_a_save_can_be_patched_rolled_back_and_reset(player):
    ok(player.save({"maxFloor": 1, "run": {"hp": 5}}))
    ok(player.patch([{"op": "replace", "path": "/run/hp", "value": 4}]))
    assert player.data() == {"maxFloor": 1, "run": {"hp": 4}}

    ok(player.ops("rollback", {"request_id": key(), "id": player.history()[-1]["id"]}))
    assert player.open()["data"] == {"maxFloor": 1, "run": {"hp": 5}}

    ok(player.ops("reset", {"request_id": key()}))
    opened = player.open()
    assert (opened["ver"], opened["generation"], opened["data"]) == (4, 2, None)
    assert ok(player.ops("parts"))["parts"] == []
