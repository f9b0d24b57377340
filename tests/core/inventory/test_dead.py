"""A dead uid that is in the save."""

import pytest

from tests.core.inventory.games import ack, held, holding, offered, sell, tombs
from tests.support.client import ok


@pytest.mark.parametrize("reason", ["burn", "missing", "forged"])
def test_it_is_stored_as_sent_and_then_removed(tracked, reason):
    [item] = holding(tracked, "oak-club")
    ok(tracked.save(ack(1), consume=sell(item, reason=reason)))

    ok(tracked.save({"bag": [item], **ack(1)}))

    assert tracked.data()["bag"] == [item]
    assert offered(tracked) == [([item["uid"]], [])]
    assert (held(tracked), tombs(tracked)) == ({}, {item["uid"]: reason})
    assert list(tracked.flags()) == ["item_dead"]


def test_one_that_is_claimed_but_kept_is_removed(tracked):
    [item] = holding(tracked, "oak-club")

    ok(tracked.patch([], consume=sell(item, reason="burn")))
    assert offered(tracked) == [([item["uid"]], [])]

    assert ok(tracked.save(ack(2)))["pending"] == 0


def test_pending_grants_leave_it_out(anyone):
    dead, live = anyone.gift("oak-club", "rusty-sword")["items"]

    ok(anyone.save({}, consume=sell(dead, reason="burn")))

    assert offered(anyone) == [([], [live["uid"]])]
