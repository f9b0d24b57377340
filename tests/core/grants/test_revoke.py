import pytest

from tests.core.inventory.games import ack, holding, offered, reset, roll_back, sell, tombs, uids
from tests.core.wallet.books import audit
from tests.features.economy.play import GAME, granted, hatch
from tests.support.client import key, ok, refused


def revoke(player, **fields):
    return player.ops("revoke", {"request_id": key(), **fields})


def test_a_pending_grant_is_closed_and_its_currency_taken_back_once(tracked):
    tracked.gift(currency={"gold": 100})
    ok(tracked.save(ack(1)))
    [uid] = uids(tracked.gift("oak-club", gid="oops", currency={"gold": 7})["items"])

    first = ok(revoke(tracked, gid="oops", request_id="r"))

    assert first == {"seq": 2, "killed": [uid], "taken": {"gold": 7}, "shortfall": {}, "replayed": False}
    assert ok(revoke(tracked, gid="oops", request_id="r")) == first | {"replayed": True}
    assert ok(revoke(tracked, seq=2))["taken"] == {}
    assert ([row[2] for row in audit(tracked)], tombs(tracked)) == ([100, 7, -7], {uid: "revoked"})
    assert (ok(tracked.save(ack(2)))["pending"], tracked.pending()) == (0, [])


def test_a_held_item_is_removed_and_pays_no_claim(anyone):
    [club] = holding(anyone, "oak-club")
    ok(revoke(anyone, seq=1))
    assert offered(anyone) == [([club["uid"]], [])]
    ok(anyone.save(ack(2), consume=sell(club)))
    assert (anyone.wallet(), anyone.pending()) == ({}, [])


def test_an_item_that_was_applied_but_not_yet_saved_is_removed_when_it_lands(tracked):
    items = tracked.gift("oak-club")["items"]
    ok(revoke(tracked, seq=1))
    ok(tracked.save({"bag": items, **ack(1)}))
    assert offered(tracked) == [(uids(items), [])]


def test_a_rollback_does_not_reopen_it(tracked):
    ok(tracked.save({}))
    tracked.gift(extra={"xp": 1})
    ok(tracked.save(ack(1)))
    ok(revoke(tracked, seq=1))
    roll_back(tracked, 1)
    assert tracked.pending() == []


def test_spent_currency_is_a_shortfall_and_kept_currency_is_not_taken(player):
    for amount in (7, -5):
        player.gift(currency={"gold": amount})
    player.gift(currency={"ore": 3})
    answer = ok(revoke(player, seq=1))
    assert (answer["taken"], answer["shortfall"]) == ({"gold": 2}, {"gold": 5})
    ok(revoke(player, seq=2, keep_currency=True))
    ok(revoke(player, seq=3, keep_currency=True))
    assert player.wallet() == {"gold": 0, "ore": 3}


def test_what_a_reset_took_is_not_taken_again(anyone):
    anyone.gift(currency={"gold": 7, "gems": 2})
    reset(anyone)
    anyone.gift(currency={"gold": 9})
    ok(revoke(anyone, seq=1))
    assert anyone.wallet() == {"gold": 9, "gems": 0}


def test_a_revoked_hatch_still_removes_its_egg(serve):
    player = serve(GAME).player()
    [egg] = holding(player, "nest-egg")
    ok(revoke(player, seq=granted(hatch(player, egg))["seq"]))
    assert offered(player) == [([egg["uid"]], [])]
    refused(revoke(player, seq=3), 400, "bad_request")


@pytest.mark.parametrize(
    ("fields", "status", "code"),
    [({}, 400, "bad_request"), ({"seq": 1, "gid": "a"}, 400, "bad_request"), ({"seq": 1}, 404, "not_found")],
)
def test_it_must_name_one_grant(player, fields, status, code):
    refused(revoke(player, **fields), status, code)
