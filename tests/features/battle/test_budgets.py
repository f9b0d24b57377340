from concurrent.futures import ThreadPoolExecutor

from tests.core.inventory.games import reset
from tests.support.client import key, ok


def reasons(player, encounter, count, **fields):
    return [ok(player.battle(encounter, **fields))["reason"] for _ in range(count)]


def test_a_time_bank_starts_full_and_refills_by_the_second_up_to_its_size(fighter):
    clock = fighter.api.clock
    assert reasons(fighter, "slow", 4) == [None, None, None, "rate_cap"]
    clock.advance(seconds=9)
    assert reasons(fighter, "slow", 1) == ["rate_cap"]
    clock.advance(seconds=1)
    assert reasons(fighter, "slow", 2) == [None, "rate_cap"]
    clock.advance(hours=1)
    assert reasons(fighter, "slow", 4) == [None, None, None, "rate_cap"]
    assert fighter.wallet() == {"gold": 7}


def test_each_chain_has_its_own_bank(fighter):
    for chain in "ab":
        assert reasons(fighter, "slow", 3, chain=chain) == [None] * 3
    assert reasons(fighter, "slow", 1, chain="a") == ["rate_cap"]


def test_fractions_of_a_second_add_up_to_the_whole_bank(fighter):
    assert reasons(fighter, "brief", 3) + reasons(fighter, "long", 1) == [None] * 4
    assert reasons(fighter, "brief", 1) == ["rate_cap"]


def test_the_spawn_budget_refills_up_to_its_burst(fighter):
    clock = fighter.api.clock
    assert reasons(fighter, "pack", 4) == [None, None, None, "spawn_budget"]
    clock.advance(seconds=119)
    assert reasons(fighter, "pack", 1) == ["spawn_budget"]
    clock.advance(seconds=1)
    assert reasons(fighter, "pack", 2) == [None, "spawn_budget"]
    clock.advance(hours=9)
    assert reasons(fighter, "pack", 4) == [None, None, None, "spawn_budget"]


def test_no_new_chain_realm_or_generation_escapes_the_spawn_budget(fighter):
    reasons(fighter, "pack", 3)

    assert reasons(fighter, "pack", 1, chain="new") == ["spawn_budget"]
    assert reasons(fighter.api.player(fighter.device, "second"), "pack", 1) == ["spawn_budget"]
    reset(fighter)
    assert reasons(fighter, "pack", 1) == ["spawn_budget"]
    assert reasons(fighter.api.player(), "pack", 1) == [None]


def test_a_battle_that_is_not_credited_costs_neither_budget(fighter):
    assert reasons(fighter, "both", 1, won=False) + reasons(fighter, "gate", 1) == ["lost", "locked"]
    assert reasons(fighter, "both", 2) == [None, "rate_cap"]
    assert reasons(fighter, "pack", 3) == [None, None, "spawn_budget"]
    assert reasons(fighter, "both", 1, chain="b") == ["spawn_budget"]
    assert reasons(fighter, "slow", 3, chain="b") == [None] * 3


def test_battles_in_flight_share_one_budget(fighter):
    with ThreadPoolExecutor(8) as threads:
        outcomes = list(threads.map(lambda _: ok(fighter.battle("pack", chain=key())), range(8)))
    assert sorted(each["grant"]["seq"] for each in outcomes if each["credited"]) == [1, 2, 3]


def test_a_server_whose_clock_is_behind_gives_no_second_twice(serve, arena_game):
    ahead, behind = serve(arena_game), serve(arena_game)
    ahead.clock.advance(seconds=20)
    player = ahead.player()
    reasons(player, "slow", 2)

    assert reasons(behind.player(player.device), "slow", 2) == [None, "rate_cap"]
    player.open()
    assert reasons(player, "slow", 1) == ["rate_cap"]


def test_budgets_that_were_spent_on_a_clock_far_ahead_fill_once_and_then_refill_as_usual(serve, arena_game):
    player = serve(arena_game).player()
    clock = player.api.clock
    for days in (400, -400):
        clock.advance(days=days)
        assert reasons(player, "slow", 4) == [None, None, None, "rate_cap"]
        assert reasons(player, "pack", 4) == [None, None, None, "spawn_budget"]
    clock.advance(seconds=120)
    assert reasons(player, "slow", 1) + reasons(player, "pack", 2) == [None, None, "spawn_budget"]
