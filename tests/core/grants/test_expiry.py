import pytest

from tests.core.inventory.games import ack, held, offered, roll_back, tombs, uids
from tests.support.client import ok


def fleeting(player):
    ok(player.save({}))
    return player.gift("oak-club", currency={"gold": 7}, expires_in=60)


def test_a_grant_is_offered_until_it_expires_and_its_currency_stays(anyone):
    grant = fleeting(anyone)
    anyone.api.clock.advance(seconds=59)
    assert (anyone.pending(), ok(anyone.save({}))["pending"]) == ([grant], 1)
    anyone.api.clock.advance(seconds=1)
    assert (anyone.pending(), ok(anyone.save({}))["pending"]) == ([], 0)
    assert (tombs(anyone), anyone.wallet()) == ({grant["items"][0]["uid"]: "expired"}, {"gold": 7})


def test_the_first_stored_ack_cancels_expiry(anyone):
    items = fleeting(anyone)["items"]
    ok(anyone.save({"bag": items, **ack(1)}))
    anyone.api.clock.advance(days=1)
    assert tombs(anyone) == {}

    roll_back(anyone, 1)

    [again] = anyone.pending()
    assert again["items"] == items and "expires_at" not in again


def test_an_ack_that_passes_over_an_expired_grant_brings_nothing_back(tracked):
    [uid] = uids(fleeting(tracked)["items"])
    tracked.gift(extra={"xp": 1})
    tracked.api.clock.advance(seconds=60)

    assert ok(tracked.save(ack(2)))["pending"] == 0

    assert (tombs(tracked), tracked.flags()) == ({uid: "expired"}, {})
    roll_back(tracked, 1)
    assert offered(tracked) == [([], [])]


@pytest.mark.parametrize("acked", [0, 1])
def test_an_item_whose_save_lands_late_is_kept_and_survives_a_rollback(tracked, acked):
    items = fleeting(tracked)["items"]
    tracked.api.clock.advance(seconds=60)
    ok(tracked.save({"bag": items, **ack(acked)}))
    assert (held(tracked), tombs(tracked)) == ({items[0]["uid"]: 1}, {})

    roll_back(tracked, 1)

    assert offered(tracked) == [([], uids(items))]
