import json
import time
from dataclasses import replace
from random import Random

import msgspec
import pytest

from grantlane.combat.engine import run
from tests.browser.game.conftest import Visit
from tests.support.client import ok
from tests.support.server import wait_for
from tools import fights

CHEAP = {"reduced_motion": "reduce", "viewport": {"width": 820, "height": 560}}


@pytest.fixture
def tower(tower):
    """With nobody else in its queue or its arena."""
    tower.sql("TRUNCATE pvp_tickets, pvp_matches, pvp_seats, arena_defences")
    return tower


def test_two_browsers_one_220_s_fast_match_finish_and_queue_again(tower, new_device):
    games = [Visit(tower, new_device(**CHEAP).new_page(), time.time() - 60 + ahead) for ahead in (0, 220)]

    def both(condition, what):
        def step():
            for game in games:
                game.page.clock.run_for(1000)
            return condition()

        return wait_for(step, what, seconds=40)

    def start():
        for game in games:
            game.press("Find a duel")
        both(lambda: all(game.button("Accept").count() for game in games), "the ready check")
        for game in games:
            game.press("Accept")
        both(lambda: all(game.page.locator(".torches").count() for game in games), "the match")

    def verdicts():
        return [text for game in games for text in game.page.locator(".verdict").all_inner_texts()]

    def move():
        for game in games:
            if (moves := game.page.get_by_role("button", name="Put out", disabled=False)).count():
                moves.last.click()
        return len(verdicts()) == 2

    for game in games:
        game.press("Duel")
    start()
    both(move, "the end")
    assert sorted(verdicts()) == ["You lost. Rating −162.", "You won. Rating +162."]  # noqa: RUF001

    tower.sql(
        "UPDATE ratings SET rating = 1500 WHERE ladder = 'duel'"
    )  # or they would wait for the band to widen
    start()
    games[1].reload()
    games[1].press("Duel")
    games[1].press("Resign")
    both(lambda: len(verdicts()) == 2, "the second end")
    assert [text[:7] for text in verdicts()] == ["You won", "You los"]
    assert [match["ending"] for match in ok(tower.ops("pvpq"))["matches"]] == ["agreed"] * 2


def test_the_game_shows_exactly_what_the_server_fought(tower, visit):
    rival = tower.player()
    ok(rival.save({"heroName": "<b>Bo", "party": [{"id": "hero"}] * 2}))
    ok(rival.request("POST", "/api/arena/enter", {}))
    game = visit()
    game.press("Arena")
    for name in ("Ultimate on turn 3", "Lead", "Strike 2", "Auto", "Skip"):
        game.press(name)
    game.see(game.page.locator(".verdict"))
    [logged] = rival.get("/api/arena/log")["defences"]
    fight = rival.get("/api/arena/fight", fight=logged["fight"])
    assert fight["replay"]["attacker"]["tactics"]["ultimate"] == "never"
    assert game.page.locator(".verdict").inner_text().startswith(f"The {fight['winner']} wins.")
    health = {
        (side, place): unit["stats"]["health"]
        for side in ("attacker", "defender")
        for place, unit in enumerate(fight[side])
    }
    for event in fight["events"]:
        if "target" in event:
            health["defender" if event["side"] == "attacker" else "attacker", event["target"]] = event[
                "health"
            ]
    assert game.page.locator(".bout .health").all_inner_texts() == list(map(str, health.values()))

    dice, replays = Random(2), []
    for number in range(300):
        replay = replace(
            fights.fight(dice, dice.randint(1, 6), dice.choice([0.05, 1, 7 * 10**6])), autoplay=False
        )
        while len(replay.actions) < number % 9 and (prompt := run(replay).prompt):
            action = {"move": dice.choice(prompt["moves"]), "target": dice.choice(prompt["targets"])}
            replay = replace(replay, actions=[*replay.actions, action])
        replays.append(replace(replay, autoplay=number % 5 > 0, turns=30 if number % 7 else 4))
    script = "(text) => import('./rules/arena.js').then((port) => JSON.stringify(JSON.parse(text).map(port.playBack)))"
    played = json.loads(game.page.evaluate(script, msgspec.json.encode(replays).decode()))
    assert played == [{"events": bout.events, "winner": bout.winner} for bout in map(run, replays)]
