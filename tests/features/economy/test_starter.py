from functools import partial

from tests.core.inventory.games import ack, reset
from tests.support.client import key, ok, together

STARTER = '[starter]\nitems = "oak-club"\ncurrency = { gold = 20 }\n'
BROKEN = {"rules.py": "def roll_item(item, dice):\n    raise KeyError\n"}


def test_once_for_each_realm_and_generation(serve):
    api, device = serve(STARTER), key()
    player = api.player(device, opened=False)
    together(*[partial(api.player, device)] * 5)
    player.open()
    [grant] = player.pending()
    assert (grant["source"], grant["items"][0]["id"], player.wallet()) == (
        "starter",
        "oak-club",
        {"gold": 20},
    )

    ok(player.save(ack(1)))
    player.open()
    assert player.pending() == []

    assert api.player(device, "second").wallet() == {"gold": 20}
    reset(player)
    assert ([each["seq"] for each in player.pending()], player.wallet()) == ([2], {"gold": 20})


def test_adding_a_starter_pays_no_veteran(serve, plain):
    veteran = plain.player()
    ok(veteran.save({}))
    assert serve(STARTER).player(veteran.device).pending() == []


def test_a_starter_that_a_hook_held_up_is_still_paid_after_the_player_has_saved(serve):
    player = serve(STARTER, files=BROKEN).player()
    ok(player.save({}))
    assert (player.pending(), player.wallet(), list(player.flags())) == ([], {}, ["rule_failed"])

    mended = serve(STARTER).player(player.device)
    mended.open()
    assert (len(mended.pending()), mended.wallet()) == (1, {"gold": 20})
