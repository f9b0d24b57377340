"""Where items are found, and how their uids are read."""

import pytest

from tests.core.inventory.games import ack, game, held, holding, offered, tombs
from tests.support.client import ok

PLACES = {
    "/bag": lambda item: {"bag": [item]},
    "/stash": lambda item: {"stash": {"a/b": item}},
    "/worn/hand": lambda item: {"worn": {"head": None, "hand": item}},
    "/party/1/weapon": lambda item: {"party": [{}, {"weapon": item}]},
    "/party/ann/pack": lambda item: {"party": {"ann": {"pack": [item]}}},
}


@pytest.mark.parametrize("place", PLACES)
def test_moving_changes_nothing_and_the_tomb_names_the_last_place(tracked, place):
    [item] = holding(tracked, "oak-club")

    ok(tracked.save(PLACES[place](item) | ack(1)))
    assert (held(tracked), tracked.pending(), tracked.flags()) == ({item["uid"]: 1}, [], {})

    ok(tracked.save({"elsewhere": [item], **ack(1)}))
    assert [tomb["place"] for tomb in tracked.inventory()["tombs"]] == [place]


def test_a_holder_and_what_it_holds_are_two_items_and_the_holder_is_offered_first(under):
    player = under("server").player()
    club, rat = player.gift("oak-club", "cellar-rat")["items"]
    ok(player.save({"party": [rat | {"weapon": club}], **ack(1)}))
    assert held(player) == {club["uid"]: 1, rat["uid"]: 1}

    ok(player.patch([{"op": "remove", "path": "/party/0"}]))

    assert offered(player) == [([], [rat["uid"], club["uid"]])]


def test_uids_compare_as_strings(under):
    player = under("mirror").player()
    ok(player.save({"bag": [{"uid": 7}, {"uid": "é"}, {"uid": 2**70}]}))

    ok(player.save(rb'{"bag":[{"uid":"7"},{"uid":7.0},{"uid":"\u00e9"},{"uid":"%d"}]}' % 2**70))

    assert (held(player), tombs(player)) == ({"7": 2, "é": 1, str(2**70): 1}, {})


def test_a_forged_number_is_removed_as_a_string(under):
    player = under("server").player()
    ok(player.save({"bag": [{"uid": 7}]}))
    assert offered(player) == [(["7"], [])]


@pytest.mark.parametrize("bag", [None, 3, "x", [None, 3, "x", [{"uid": "deep"}], {}, {"uid": None}]])
def test_what_is_no_item_is_passed_over(tracked, bag):
    ok(tracked.save({"bag": bag, "worn": bag, "party": bag}))
    assert (held(tracked), tombs(tracked), tracked.flags()) == ({}, {}, {})


@pytest.mark.parametrize("uid", [b'""', b"true", b"[1]", rb'"\u0000"', rb'"\ud83d"', b'"%b"' % (b"x" * 201)])
def test_an_unusable_uid_is_flagged_and_refuses_nothing(tracked, uid):
    ok(tracked.save(b'{"bag":[{"uid":%b}]}' % uid))
    assert (held(tracked), tombs(tracked), list(tracked.flags())) == ({}, {}, ["uid_unusable"])


def test_the_game_names_the_uid_field(serve):
    player = serve(game("mirror", 'bags = ["/bag"]\nuid = "item-id"')).player()
    ok(player.save({"bag": [{"item-id": "a", "uid": "b"}, {"uid": "c"}]}))
    assert held(player) == {"a": 1}
