import json
import re
import time
from dataclasses import replace
from random import Random

import msgspec
import pytest

from grantlane.features.combat.engine import run
from tests.browser.game.conftest import PHONE
from tests.features.pvp.steps import answer, join, pass_time, play, poll
from tests.support.client import key, ok
from tests.support.server import wait_for
from tools import fights


@pytest.fixture
def tower(tower):
    """With nobody else in its queue or its arena."""
    tower.sql("TRUNCATE pvp_tickets, pvp_matches, pvp_seats, arena_defences")
    return tower


def test_two_browsers_one_220_s_fast_match_finish_and_queue_again(tower, visit):
    games = [visit(time=time.time() - 60 + ahead) for ahead in (0, 220)]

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
    games[1].press("Resign")
    games[1].press("Give up")
    both(lambda: len(verdicts()) == 2, "the second end")
    assert [text[:7] for text in verdicts()] == ["You won", "You los"]
    assert [match["ending"] for match in ok(tower.ops("pvpq"))["matches"]] == ["conceded", "judged"]


def meet(game, rival):
    """Up to the ready check."""
    game.see(game.text("Looking for an opponent"))
    wait_for(lambda: game.player.get("/api/pvp")["queues"]["duel"]["ticket"], "the ticket")
    join(rival)
    game.see(game.page.get_by_role("dialog").get_by_role("timer"))


def test_on_a_phone_a_duel_outlives_reloads_shows_its_clocks_and_tells_of_a_forfeit(tower, visit):
    game, rival = visit(**PHONE), tower.player()
    game.press("Duel")
    game.press("Find a duel")
    wait_for(lambda: game.player.get("/api/pvp")["queues"]["duel"]["ticket"], "the ticket")
    game.reload()
    frozen = game.page.add_style_tag(
        content="dialog button.weighty { animation-play-state: paused !important }"
    )
    join(rival)
    # It stands over whichever tab is open, and at first takes no tap that was meant for that.
    game.see(game.page.get_by_role("dialog").get_by_role("timer"))
    assert not game.is_in_reach(game.button("Decline"))
    frozen.evaluate("(style) => style.remove()")
    wait_for(lambda: game.is_in_reach(game.button("Decline")), "the buttons to take taps")
    game.page.keyboard.press("Enter")
    game.enabled("Accept").dblclick()
    answer(rival, "accept")
    game.see(game.page.locator(".torches"))
    assert poll(rival) == "matched"
    if (state := ok(play(rival)))["to_move"] == state["side"]:
        ok(play(rival, "turn", number=1, data={"count": 1}))

    game.page.route("**/api/pvp?*", lambda route: route.abort(), times=1)
    game.reload()
    game.see(game.text("Your turn 0:"))
    buttons = game.page.locator("#panel button")
    wait_for(lambda: game.is_in_reach(buttons), "every button to be in reach")
    game.page.goto("about:blank")
    for seconds in (14, 14, 14, 4):
        pass_time(tower, seconds)
        ok(play(rival))
    game.page.goto(tower.url)
    game.see(game.text("You lost. Your time ran out."))
    game.stored(lambda save: save.get("lastDuel") == rival.ticket["match"])
    assert (game.player.flags(), rival.flags()) == ({}, {})


def test_switching_accounts_in_a_duel_warns_and_leaves_a_clean_screen(tower, visit):
    game, rival, other = visit(), tower.player(), tower.player()
    code = ok(other.request("POST", "/api/me/recovery-code", {}))["recovery_code"]
    game.press("Duel")
    game.press("Find a duel")
    meet(game, rival)
    game.press("Accept")
    answer(rival, "accept")
    game.see(game.page.locator(".torches"))
    game.press("Login")
    game.page.get_by_label("Recovery code", exact=True).fill(code)
    game.press("Log in with the code")
    game.press("Leave")
    game.see(game.text(other.account))
    game.press("Duel")
    game.see(game.button("Find a duel"))
    game.wait(2)
    assert (game.page.locator(".torches").count(), other.flags()) == (0, {})


def test_the_arena_follows_and_lists_every_attack_with_its_time_and_name(tower, visit):
    game = visit()
    game.press("Arena")
    game.see(game.text("Nobody else is here"))
    for number in range(11):
        rival = tower.player()
        ok(rival.save({"heroName": f"Rival {number}", "party": [{"id": "hero"}]}))
        [opponent] = rival.get("/api/arena")["opponents"]
        ok(rival.request("POST", "/api/arena/attack", {"request_id": key(), "offer": opponent["offer"]}))
        tower.sql("DELETE FROM arena_defences WHERE account_id = $1", rival.account)
    tower.clock.advance(minutes=5)
    game.wait(10)
    game.until(lambda: game.button("Watch").count() == 11, "all the attacks")
    game.press("Arena")
    game.see(game.card("Rival 0").get_by_text("5 min ago"))
    game.press("Watch", within="Rival 0")
    game.see(game.page.locator(".bout"))
    assert game.page.locator(".bout > b").all_inner_texts() == ["Rival 0", game.hero]


def test_the_game_shows_exactly_what_the_server_fought(tower, visit):
    rival = tower.player()
    ok(rival.save({"heroName": "<b>Bo", "party": [{"id": "hero"}] * 2}))
    ok(rival.request("POST", "/api/arena/enter", {}))
    game = visit()
    game.press("Arena")
    game.press("Ultimate on turn 3")
    game.press("Lead")
    game.see(game.text("Finish within"))
    game.reload()
    game.see(game.text(re.compile("Finish within [45]:")))
    for name in ("Strike 2", "Auto", "Skip"):
        game.press(name)
    game.see(game.page.locator(".verdict"))
    [logged] = rival.get("/api/arena/log")["defences"]
    fight = rival.get("/api/arena/fight", fight=logged["fight"])
    assert fight["replay"]["attacker"]["tactics"]["ultimate"] == "never"
    winner = game.hero if fight["winner"] == "attacker" else "<b>Bo"
    assert game.page.locator(".verdict").inner_text().startswith(f"{winner} wins.")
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
