from functools import partial

from tests.core.inventory.games import ack, held, holding, offered, sell, tombs, uids
from tests.features.economy.play import outcomes
from tests.support.client import key, ok, refused, together


def redeliver(player, uid, **fields):
    return player.ops("redeliver", {"request_id": key(), "uid": uid, **fields})


def test_a_lost_item_comes_back_as_it_was_and_an_adopted_one_still_never_pays(under):
    player, item = under("mirror").player(), {"uid": 7, "mods": ["fast"]}
    ok(player.save({"bag": [item]}))
    ok(player.save({"bag": []}))

    first = ok(redeliver(player, 7, request_id="r"))

    [sent] = first["grant"]["items"]
    assert (sent["uid"], sent["state"], sent["place"], sent["id"]) == ("7", item, "/bag", None)
    assert ok(redeliver(player, "7", request_id="r")) == first | {"replayed": True}
    assert player.pending() == [first["grant"]]
    ok(player.save({"bag": [sent["state"]], **ack(1)}))
    assert (held(player), tombs(player)) == ({"7": 1}, {})
    ok(player.save(ack(1), consume=sell(item)))
    assert player.wallet() == {}


def test_racing_redeliveries_send_one(under):
    player = under("mirror").player()
    [uid] = uids(holding(player, "oak-club"))
    ok(player.save(ack(1)))
    assert outcomes(together(*[partial(redeliver, player, uid)] * 4)) == ["item_unavailable"] * 3 + ["ok"]
    assert offered(player) == [([], [uid])]


def test_an_expired_item_can_be_sent_and_no_longer_expires(tracked):
    [uid] = uids(tracked.gift("oak-club", expires_in=60)["items"])
    tracked.api.clock.advance(seconds=60)
    ok(redeliver(tracked, uid))
    tracked.api.clock.advance(days=1)
    assert offered(tracked) == [([], [uid])]


def test_only_a_live_item_that_is_nowhere_is_sent(tracked):
    kept, sold = holding(tracked, "oak-club", "oak-club")
    ok(tracked.save({"bag": [kept], **ack(1)}, consume=sell(sold)))
    for uid in uids([kept, sold, *tracked.gift("oak-club")["items"]]):
        refused(redeliver(tracked, uid), 409, "item_unavailable")
    refused(redeliver(tracked, "unknown"), 404, "not_found")
