"""A uid that is in the save twice."""

import pytest

from tests.core.inventory.games import ack, held, holding, offered
from tests.support.client import ok


def test_a_minted_one_is_removed_and_offered_once(tracked):
    [item] = holding(tracked, "oak-club")

    ok(tracked.save({"bag": [item], "worn": {"hand": item}, **ack(1)}))
    assert offered(tracked) == [([item["uid"]], [item["uid"]])]
    assert "item_duplicated" in tracked.flags()

    assert ok(tracked.save({"bag": [item], **ack(2)}))["pending"] == 0
    assert held(tracked) == {item["uid"]: 1}


def test_mirror_lets_an_adopted_one_be(under):
    player = under("mirror").player()

    ok(player.save({"bag": [{"uid": "own"}, {"uid": "own"}]}))

    assert (player.pending(), held(player)) == ([], {"own": 2})


@pytest.mark.parametrize("path", ["/bag/0", "/bag/-", "/stash/new"])
def test_the_copy_that_is_kept_is_the_one_that_was_played(tracked, path):
    [item] = tracked.gift("oak-club")["items"]
    played = item | {"level": 9}
    ok(tracked.save({"bag": [played], "stash": {}, **ack(1)}))

    ok(tracked.patch([{"op": "add", "path": path, "value": item}]))

    [grant] = tracked.pending()
    assert [(each["state"], each["place"]) for each in grant["items"]] == [(played, "/bag")]
