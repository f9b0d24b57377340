"""A live uid that is in neither the save nor a pending grant."""

from tests.core.inventory.games import ack, held, holding, offered, sell, tombs
from tests.support.client import ok


def test_server_offers_it_again_with_its_last_state(under):
    player = under("server").player()
    [item] = holding(player, "oak-club")
    ok(player.patch([{"op": "add", "path": "/bag/0/level", "value": 9}]))

    assert ok(player.save({"bag": [], **ack(1)}))["pending"] == 1

    [tomb] = player.inventory()["tombs"]
    assert (tomb["reason"], tomb["dead"], tomb["state"]) == ("missing", False, item | {"level": 9})
    [grant] = player.pending()
    assert grant["items"] == [item | {"place": "/bag", "state": item | {"level": 9}}]
    assert (grant["removes"], grant["currency"], grant["extra"]) == ([], {}, {})
    assert "item_missing" in player.flags()


def test_mirror_keeps_only_the_tomb(under):
    player = under("mirror").player()
    [item] = holding(player, "oak-club")

    assert ok(player.save({"bag": [], **ack(1)}))["pending"] == 0

    [tomb] = player.inventory()["tombs"]
    assert (tomb["reason"], tomb["state"], tomb["origin"]) == ("missing", item, item["origin"])
    assert (player.pending(), held(player)) == ([], {})


def test_one_that_was_acked_but_never_arrived_is_missing(tracked, authority):
    ok(tracked.save({"bag": []}))
    tracked.gift("rusty-sword")
    [item] = tracked.gift("oak-club")["items"]

    ok(tracked.save({"bag": [], **ack(0, 2)}))

    assert tombs(tracked) == {item["uid"]: "missing"}
    assert [grant["items"] for grant in tracked.pending()[1:]] == ([[item]] if authority == "server" else [])


def test_one_that_is_still_pending_is_not_missing(tracked):
    [item] = tracked.gift("oak-club")["items"]
    ok(tracked.save({"bag": [item]}))
    ok(tracked.save({"bag": []}))

    assert (tombs(tracked), offered(tracked)) == ({}, [([], [item["uid"]])])
    assert tracked.inventory()["pending"] == [item]


def test_one_that_returns_is_held_again_with_its_origin(tracked):
    [item] = holding(tracked, "oak-club")
    ok(tracked.save(ack(1)))

    ok(tracked.save({"bag": [{"uid": item["uid"]}], **ack(1)}))

    assert tracked.inventory()["rows"] == [item | {"minted": True, "copies": 1}]
    assert tombs(tracked) == {}


def test_absence_is_not_destruction(tracked):
    [item] = holding(tracked, "oak-club")
    ok(tracked.save(ack(1)))
    assert tracked.wallet() == {}

    ok(tracked.save(ack(1), consume=sell(item)))
    assert tracked.wallet() == {"gold": 5}


def test_the_last_state_keeps_the_clients_bytes(under):
    player = under("server").player()
    [item] = player.gift("oak-club")["items"]
    state = rb'{"uid":"%b","name":"cut \ud83d\u0000\/","power":1.50}' % item["uid"].encode()
    ok(player.save(b'{"bag":[%b],"grantAck":{"through":1}}' % state))

    ok(player.save(ack(1)))

    assert state in player.request("GET", "/api/grants/pending").content
    assert state in player.ops("inv").content


def test_tombs_come_newest_first(tracked):
    items = holding(tracked, *["oak-club"] * 4)
    for count in (3, 2, 1, 0):
        tracked.api.clock.advance(seconds=1)
        ok(tracked.save({"bag": items[:count], **ack(1)}))

    assert list(tombs(tracked)) == [item["uid"] for item in items]
