from collections import Counter
from random import Random

import pytest

from grantlane.core.grants.rolls import roll
from tests.core.inventory.games import reset, uids
from tests.support.app import TOWER, game_of
from tests.support.client import ok


def draw(player, event):
    return ok(player.battle("lottery", event_id=event))["grant"]["currency"]["gold"]


def forget_grants(player):
    player.api.sql("DELETE FROM grants WHERE account_id = $1", player.account)


def test_a_roll_depends_on_the_secret_the_account_and_the_event_and_on_nothing_else(
    fighter, serve, arena_game
):
    first = draw(fighter, "e1")
    assert draw(fighter, "e2") != first
    assert draw(fighter.api.player(), "e1") != first

    forget_grants(fighter)
    later = serve(arena_game).player(fighter.device)
    later.api.clock.advance(minutes=5)
    again = ok(later.battle("lottery", event_id="e1", chain="other"))
    assert (again["replayed"], again["grant"]["currency"]) == (False, {"gold": first})

    forget_grants(fighter)
    rekeyed = serve(arena_game, secret="another-secret").player(fighter.device)
    assert rekeyed.account == fighter.account and draw(rekeyed, "e1") != first


def test_drops_come_as_often_as_their_weights_say():
    game, count = game_of(TOWER), 10_000
    rewards = [roll(game, ["tier-1"], Random(seed)) for seed in range(count)]

    seen = Counter(each.items[0].grade if each.items else "gold" if each else "nothing" for each in rewards)
    shares = {"nothing": 0.22, "gold": 0.45, "common": 0.24, "rare": 0.08, "epic": 0.01}
    for kind, share in shares.items():
        assert seen[kind] == pytest.approx(count * share, abs=4 * (count * share * (1 - share)) ** 0.5)
    assert {each.currency["gold"] for each in rewards if each.currency} == set(range(3, 9))
    tier = {item.id for item in game.items.values() if item.tier == 1 and item.grade != "nest"}
    assert {item.id for each in rewards for item in each.items} == tier


def test_rolls_add_up_and_a_weight_of_zero_is_off():
    entries = (
        '[{ weight = 0, item = "oak-club" }, { currency = { gold = 2 }, extra = { xp = 3, from = "a" } }]'
    )
    reward = roll(game_of(f"[drops.a]\nrolls = 50\nentries = {entries}"), ["a"], Random(0))
    assert (reward.items, reward.currency, reward.extra) == ([], {"gold": 100}, b'{"xp":150,"from":"a"}')


def test_first_drops_are_one_grant_for_the_first_credited_win_of_a_generation(fighter):
    ok(fighter.battle("boss", won=False))

    first = ok(fighter.battle("boss"))["grant"]
    assert (len(set(uids(first["items"]))), first["currency"], first["extra"]) == (2, {"gold": 2}, {"xp": 4})
    assert fighter.pending() == [first]
    assert ok(fighter.battle("boss"))["grant"]["items"] == []

    reset(fighter)
    assert len(ok(fighter.battle("boss"))["grant"]["items"]) == 2


def test_the_first_win_on_floor_one_always_drops_an_item(tower):
    # By the floor's usual table, twenty in a row would come once in four billion runs.
    for _ in range(20):
        outcome = ok(tower.player().battle("floor-1"))
        assert outcome["credited"] and len(outcome["grant"]["items"]) == 1
