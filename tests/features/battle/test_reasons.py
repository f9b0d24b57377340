import pytest

from tests.support.client import ok, refused


@pytest.mark.parametrize(
    ("reason", "encounter", "wins"),
    [("lost", "slow", 0), ("locked", "gate", 0), ("rate_cap", "slow", 3), ("spawn_budget", "pack", 3)],
)
def test_a_battle_that_is_not_credited_says_why_and_raises_a_flag(fighter, reason, encounter, wins):
    for _ in range(wins):
        ok(fighter.battle(encounter))

    outcome = ok(fighter.battle(encounter, won=reason != "lost"))

    requires = {"requires": {"/maxFloor": 3, "/keys/red": 1}} if reason == "locked" else {}
    assert outcome == {"credited": False, "reason": reason, "grant": None, "replayed": False} | requires
    assert fighter.flags() == {f"battle_{reason}": 1}
    assert len(fighter.pending()) == wins


@pytest.mark.parametrize(
    ("floor", "keys", "reason"),
    [(3, {"red": 1}, None), ("1e400", {"red": 1.5}, None), (2.99, {"red": 1}, "locked"), (3, {}, "locked")]
    + [(floor, {"red": 1}, "locked") for floor in (None, True, "high", [3])],
)
def test_an_encounter_requires_every_number_in_the_stored_save(fighter, floor, keys, reason):
    ok(fighter.save({"maxFloor": floor, "keys": keys}))
    assert ok(fighter.battle("gate"))["reason"] == reason


def test_a_win_may_drop_nothing(fighter):
    assert ok(fighter.battle("free")) == {"credited": True, "reason": None, "grant": None, "replayed": False}
    assert (fighter.pending(), fighter.flags()) == ([], {})


@pytest.mark.parametrize(
    "bad", [{"encounter": "nowhere"}, {"won": 1}, {"won": None}, {"chain": ""}, {"event_id": "\0"}]
)
def test_a_bad_body_is_refused(fighter, bad):
    refused(fighter.battle(**{"encounter": "slow"} | bad), 400, "bad_request")
    assert fighter.pending() == []
