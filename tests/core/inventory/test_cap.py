"""Three corrections while live, three once dead, and none while one is pending."""

from tests.core.inventory.games import ack, holding, offered, sell
from tests.support.client import ok


def ignore_corrections(player, bag, through):
    """Ack each correction without applying it. Returns how many came, and the last `seq`."""
    for count in range(10):
        ok(player.save({"bag": bag, **ack(through)}))
        if not (pending := player.pending()):
            return count, through
        assert len(pending) == 1
        through = pending[0]["seq"]
    raise AssertionError("the corrections never end")


def test_three_while_live_then_three_once_dead(tracked):
    [item] = holding(tracked, "oak-club")

    count, through = ignore_corrections(tracked, [item, item], 1)
    assert count == 3
    assert "corrections_spent" in tracked.flags()

    ok(tracked.save(ack(through), consume=sell(item, reason="burn")))
    assert ignore_corrections(tracked, [item], through)[0] == 3


def test_a_missing_item_is_offered_three_times(under):
    player = under("server").player()
    holding(player, "oak-club")

    assert ignore_corrections(player, [], 1)[0] == 3
    assert "corrections_spent" in player.flags()


def test_a_forged_item_is_removed_three_times(under):
    assert ignore_corrections(under("server").player(), [{"uid": "own"}], 0)[0] == 3


def test_none_while_one_is_pending_and_the_next_when_it_is_acked(under):
    player = under("server").player()
    [item] = holding(player, "oak-club")

    for bag in ([], [item], [], [item, item]):
        ok(player.save({"bag": bag, **ack(1)}))
        assert offered(player) == [([], [item["uid"]])]
    assert "corrections_spent" not in player.flags()

    ok(player.save({"bag": [item, item], **ack(2)}))
    assert offered(player) == [([item["uid"]], [item["uid"]])]
