from dataclasses import replace
from hashlib import sha256
from random import Random

import msgspec
import pytest

from grantlane.features.combat.engine import run
from grantlane.rules import Fight, IllegalAction, Team, Unit
from tools import fights

SEED = "0123456789abcdef" * 2


def unit(health=1000, attack=100, speed=10):
    return Unit(None, {"health": health, "attack": attack, "defence": 0, "speed": speed})


def moves(tactics, attackers=None, turns=4):
    bout = run(Fight(Team(attackers or [unit(10**6, 0)]), Team([unit()], tactics), SEED, turns))
    return [event for event in bout.events if event["side"] == "defender"]


@pytest.mark.parametrize(
    ("tactics", "expected"),
    [
        ({"ultimate": 1}, "ultimate buff debuff attack"),
        ({"ultimate": 2, "first": "debuffs"}, "debuff ultimate buff attack"),
        ({"ultimate": "never"}, "buff debuff attack attack"),
        ({"ultimate": True, "first": [], "target": {}}, "buff debuff ultimate attack"),
    ],
)
def test_the_defender_follows_its_settings(tactics, expected):
    assert [event["move"] for event in moves(tactics)] == expected.split()


@pytest.mark.parametrize(("target", "place"), [("first", 0), ("weakest", 1), ("strongest", 2)])
def test_targeting(target, place):
    attackers = [unit(900, 1), unit(800, 1), unit(900, 2)]
    assert moves({"ultimate": 1, "target": target}, attackers)[0]["target"] == place


def test_at_the_turn_cap_the_defender_wins():
    fight = Fight(Team([unit(attack=1)]), Team([unit(health=10, attack=0)]), SEED, 5)
    assert (run(fight).winner, run(fight).events[-1]["turn"], run(replace(fight, turns=30)).winner) == (
        "defender",
        5,
        "attacker",
    )


def test_playing_by_hand_only_ever_adds_events_and_autoplay_can_take_over():
    dice = Random(5)
    for _ in range(30):
        fight, seen = replace(fights.fight(dice, 3), autoplay=False), []
        while not (bout := run(fight)).winner:
            assert bout.events[: len(seen)] == seen == run(replace(fight, autoplay=True)).events[: len(seen)]
            action = {
                "move": dice.choice(bout.prompt["moves"]),
                "target": dice.choice(bout.prompt["targets"]),
            }
            fight, seen = replace(fight, actions=[*fight.actions, action]), bout.events
        assert all(type(value) in (int, str) for event in bout.events for value in event.values())


@pytest.mark.parametrize(
    "actions", [[{}], [{"move": []}], [{"move": "attack", "target": 1}], [{"move": "buff"}] * 2]
)
def test_an_illegal_action(actions):
    with pytest.raises(IllegalAction):
        run(Fight(Team([unit()]), Team([unit()]), SEED, 9, actions))


def test_stored_replays_still_give_what_they_gave():
    dice = Random(1)
    bouts = [run(fights.fight(dice, size, strength)) for size in (1, 3, 12) for strength in (1, 10**6)]
    assert sha256(msgspec.json.encode(bouts)).hexdigest()[:16] == "a1efa6142c885fea"


@pytest.mark.parametrize("size", [1, 3])
def test_equal_teams_have_about_equal_chances(size):
    dice, team = Random(size), Team([unit(500)] * size)
    wins = sum(run(Fight(team, team, fights.seed(dice), 30)).winner == "attacker" for _ in range(400))
    assert 160 < wins < 240
