"""What a reset does to grants, items and money."""

from tests.core.inventory.games import ack, held, holding, offered, reset, sell, tombs
from tests.support.client import ok


def test_items_die_grants_close_and_seq_goes_on(anyone):
    [kept] = holding(anyone, "oak-club")
    [waiting] = anyone.gift("oak-club")["items"]

    reset(anyone)

    assert (anyone.pending(), held(anyone)) == ([], {})
    assert tombs(anyone) == {kept["uid"]: "reset", waiting["uid"]: "reset"}
    assert anyone.gift()["seq"] == 3
    assert ok(anyone.save({}))["pending"] == 1
    assert ok(anyone.save(ack(3)))["pending"] == 0


def test_an_item_from_before_it_is_removed_and_pays_nothing(tracked):
    [item] = holding(tracked, "oak-club")
    reset(tracked)
    assert [tomb["state"] for tomb in tracked.inventory()["tombs"]] == [item]

    ok(tracked.save({"bag": [item], **ack(1)}, consume=sell(item)))

    assert (offered(tracked), tracked.wallet()) == ([([item["uid"]], [])], {})


def test_only_the_realms_own_currency_and_items_go(anyone):
    other = anyone.api.player(anyone.device, "second")
    grant = other.gift("oak-club", currency={"gold": 3})
    anyone.gift(currency={"gold": 7, "gems": 2})

    reset(anyone)

    assert (anyone.wallet(), other.wallet()) == ({"gold": 0, "gems": 2}, {"gold": 3, "gems": 2})
    assert other.pending() == [grant]
