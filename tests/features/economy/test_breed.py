from functools import partial

import pytest

from tests.core.inventory.games import holding, reset, uids
from tests.features.economy.play import elsewhere, granted, hatch, outcomes, post
from tests.support.client import ok, refused, together


@pytest.fixture
def parents(player):
    found = uids(holding(player, "ember-newt", "cellar-rat"))
    player.gift(currency={"gold": 25})
    return found


def start(player, parents):
    return ok(post(player, "breed", parents=parents))["breeding"]


def collect(player, breeding):
    return post(player, "breed/collect", id=breeding["id"])


def test_the_egg_comes_after_the_wait_and_its_creature_knows_its_parents(player, api, parents):
    breeding = start(player, parents)
    assert (player.get("/api/breed"), player.wallet()) == ({"breedings": [breeding]}, {"gold": 15})

    api.clock.advance(seconds=599)
    assert refused(collect(player, breeding), 409, "not_ready")["ready_at"] == "2030-01-07T12:10:00Z"
    api.clock.advance(seconds=1)
    [egg] = granted(collect(player, breeding))["items"]

    assert (egg["id"], egg["origin"]["source"], egg["origin"]["parents"]) == ("nest-egg", "breed", parents)
    assert granted(hatch(player, egg))["items"][0]["origin"]["parents"] == parents
    assert player.get("/api/breed") == {"breedings": []}
    start(player, parents[::-1])


def test_racing_starts_charge_once_and_racing_collections_give_one_egg(player, api, other_api, parents):
    tabs = [player, elsewhere(player, other_api)] * 3
    starts = together(*(partial(post, tab, "breed", parents=parents) for tab in tabs))
    assert (outcomes(starts), player.wallet()) == (["item_unavailable"] * 5 + ["ok"], {"gold": 15})

    [breeding] = player.get("/api/breed")["breedings"]
    api.clock.advance(seconds=600)
    other_api.clock.advance(seconds=600)
    grants = [granted(each) for each in together(*(partial(collect, tab, breeding) for tab in tabs))]
    assert grants == [grant for grant in player.pending() if grant["source"] == "breed"] * 6


def test_a_repeated_start_charges_nothing(player, parents):
    breeding = start(player, parents)
    again = post(player, "breed", parents=parents, request_id=breeding["id"])
    assert (ok(again), player.wallet()) == ({"breeding": breeding, "replayed": True}, {"gold": 15})
    refused(post(player, "breed", parents=[parents[0], "x"], request_id=breeding["id"]), 422, "key_reused")


def test_a_pair_must_be_two_held_matching_and_paid_for(player):
    rat, twin, newt = uids(holding(player, "cellar-rat", "cellar-rat", "ember-newt"))
    [unsaved] = uids(player.gift("ember-newt")["items"])

    refused(post(player, "breed", parents=[rat, rat]), 400, "bad_request")
    refused(post(player, "breed", parents=[rat, twin]), 400, "bad_request")
    refused(post(player, "breed", parents=[rat, unsaved]), 409, "item_unavailable")
    refused(post(player, "breed", parents=[rat, newt]), 409, "insufficient_funds")
    assert player.get("/api/breed") == {"breedings": []}


def test_a_reset_ends_a_breeding(player, api, parents):
    breeding = start(player, parents)
    reset(player)
    api.clock.advance(seconds=600)
    refused(collect(player, breeding), 404, "not_found")
    assert player.get("/api/breed") == {"breedings": []}
