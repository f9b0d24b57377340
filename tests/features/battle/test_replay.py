from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.core.inventory.games import sell
from tests.support.client import ok, refused

# A drop, a win with no drop, and a battle that is not credited.
ENCOUNTERS = ["boss", "free", "gate"]


@pytest.mark.parametrize("encounter", ENCOUNTERS)
def test_a_repeat_gets_the_first_answer_whatever_happened_since(fighter, encounter):
    first = ok(fighter.battle(encounter, event_id="e1"))
    items = first["grant"]["items"] if first["grant"] else []
    ok(fighter.save({"maxFloor": 3, "keys": {"red": 1}}, consume=sell(*items)))
    old_epoch, wallet = fighter.epoch, fighter.wallet()
    fighter.open()

    for epoch in (old_epoch, fighter.epoch):
        assert ok(fighter.battle(encounter, event_id="e1", epoch=epoch)) == first | {"replayed": True}
    assert fighter.wallet() == wallet


@pytest.mark.parametrize("encounter", ENCOUNTERS)
def test_repeats_in_flight_are_settled_once(fighter, encounter):
    with ThreadPoolExecutor(6) as threads:
        outcomes = list(threads.map(lambda _: ok(fighter.battle(encounter, event_id="e1")), range(6)))

    assert sorted(outcome.pop("replayed") for outcome in outcomes) == [False] + [True] * 5
    assert outcomes == [outcomes[0]] * 6
    assert len(fighter.pending()) == (encounter == "boss")


@pytest.mark.parametrize("encounter", ENCOUNTERS)
def test_an_event_with_other_content_is_refused(fighter, encounter):
    ok(fighter.battle(encounter, event_id="e1"))
    for other in ({"encounter": "slow"}, {"chain": "other"}, {"won": False}):
        refused(fighter.battle(**{"encounter": encounter, "event_id": "e1"} | other), 422, "key_reused")


def test_a_repeat_costs_no_budget(fighter):
    for event in ("e1", "e1", "e1", "e2", "e3"):
        assert ok(fighter.battle("pack", event_id=event))["credited"]


def test_a_stale_tab_is_refused_and_spends_no_key(fighter):
    newer = fighter.api.player(fighter.device)
    ok(newer.save({"maxFloor": 1}))

    assert refused(fighter.battle("slow", event_id="e1"), 409, "stale_epoch")["current"]["ver"] == 1

    outcome = ok(newer.battle("slow", event_id="e1"))
    assert (outcome["replayed"], outcome["grant"]["seq"], outcome["grant"]["gid"]) == (False, 1, "drop:e1")
