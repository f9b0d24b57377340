"""Wherever a client dies between a win and its save, it ends with one item and one payment."""

import pytest

from tests.support.client import ok


def drain(player, data):
    bag, through = (
        {item["uid"]: item for item in data.get("bag", [])},
        data.get("grantAck", {}).get("through", 0),
    )
    for grant in player.pending():
        bag |= {item["uid"]: item for item in grant["items"]}
        through = grant["seq"]
    return {"bag": list(bag.values()), "grantAck": {"through": through}}


@pytest.mark.parametrize(
    "moment", ["before the battle's answer", "before saving", "before acking", "after saving"]
)
def test_one_item_each_time(player, moment):
    [item] = ok(player.battle(event_id="e1"))["grant"]["items"]
    if moment == "before acking":
        ok(player.save({"bag": [item]}))
    elif moment == "after saving":
        ok(player.save(drain(player, {})))

    again = player.api.player(player.device)
    if moment == "before the battle's answer":
        assert ok(again.battle(event_id="e1"))["replayed"]
    ok(again.save(drain(again, again.data() or {})))

    assert again.data()["bag"] == [item]
    assert [(row["uid"], row["copies"]) for row in again.inventory()["rows"]] == [(item["uid"], 1)]
    assert (again.pending(), again.wallet(), again.flags()) == ([], {"gold": 10}, {})
