from functools import partial

from tests.core.inventory.games import ack, held, holding, offered, roll_back, sell, tombs
from tests.features.economy.play import claim, elsewhere, granted, hatch
from tests.support.client import ok, refused, together


def test_the_grant_swaps_the_egg_for_a_creature_that_carries_its_origin(player):
    [egg] = holding(player, "nest-egg")

    grant = granted(hatch(player, egg))

    [creature] = grant["items"]
    assert (grant["removes"], player.pending()) == ([egg["uid"]], [grant])
    assert creature["origin"] == {
        "source": "hatch",
        "gid": f"hatch:{egg['uid']}",
        "at": "2030-01-07T12:00:00Z",
        "egg": egg["uid"],
        "parents": [],
    }
    ok(player.save({"party": [creature], **ack(2)}))
    assert (held(player), tombs(player)) == ({creature["uid"]: 1}, {egg["uid"]: "hatched"})
    assert (player.pending(), player.flags()) == ([], {})


def test_racing_hatches_under_different_keys_give_one_creature(player, other_api):
    [egg] = holding(player, "nest-egg")
    tabs = [player, elsewhere(player, other_api)] * 5

    answers = [ok(each) for each in together(*(partial(hatch, tab, egg) for tab in tabs))]

    [grant] = player.pending()
    assert [each["grant"] for each in answers] == [grant] * 10
    assert sum(not each["replayed"] for each in answers) == 1


def test_a_rollback_brings_back_the_same_creature_and_not_the_egg(player):
    [egg] = holding(player, "nest-egg")
    grant = granted(hatch(player, egg))
    ok(player.save({"party": grant["items"], **ack(2)}))

    assert roll_back(player, 1)["bag"] == []

    assert ok(hatch(player, egg)) == {"grant": grant, "replayed": True}
    assert player.pending() == [grant]


def test_a_hatched_egg_pays_no_claim_and_is_removed_if_it_stays(player):
    [egg] = holding(player, "nest-egg")
    grant = granted(hatch(player, egg))
    ok(player.save({"bag": [egg, *grant["items"]], **ack(2)}, consume=sell(egg)))
    assert (player.wallet(), offered(player)) == ({}, [([egg["uid"]], [])])


def test_an_egg_that_hatches_before_it_is_saved_is_no_longer_offered(player):
    [egg] = player.gift("nest-egg")["items"]
    [creature] = granted(hatch(player, egg))["items"]
    assert offered(player) == [([], []), ([egg["uid"]], [creature["uid"]])]


def test_each_egg_has_a_roll_of_its_own(player):
    eggs = player.gift(*["nest-egg"] * 30)["items"]
    assert {granted(hatch(player, egg))["items"][0]["id"] for egg in eggs} == {"cellar-rat", "ember-newt"}


def test_only_a_live_egg_of_this_realm_hatches(player, api):
    egg, sold, club = holding(player, "nest-egg", "nest-egg", "oak-club")
    ok(player.save({"bag": [egg, club, {"uid": "forged", "id": "nest-egg"}], **ack(1)}, consume=sell(sold)))
    [expired] = granted(claim(player, "fleeting"))["items"]
    api.clock.advance(seconds=60)

    for each in (sold, expired, {"uid": "forged"}, {"uid": "unknown"}):
        assert refused(hatch(player, each), 409, "item_unavailable")["uids"] == [each["uid"]]
    refused(hatch(api.player(player.device, "second"), egg), 409, "item_unavailable")
    refused(hatch(player, club), 400, "bad_request")
    ok(hatch(player, egg))
