"""Matches that the game's `judge_match` decides, on the example's rules."""

import pytest

from grantlane.features.pvp import judge
from tests.features.pvp.steps import (
    GAME,
    answer,
    checked,
    join,
    matched,
    pass_time,
    play,
    poll,
    record,
    settled,
)
from tests.support.app import TOWER_RULES, serving
from tests.support.client import ok, refused

# A turn can ask for what the example's rules never do.
RULES = (
    TOWER_RULES["rules.py"].replace("def judge_match", "def _torches")
    + """
def judge_match(match):
    if match.queue == "broken":
        raise KeyError
    if match.queue == "other":
        return None
    asked = match.turns[-1].data if match.turns else {}
    if match.time_is_up and "at_the_end" in asked:
        return Ruling(**asked["at_the_end"])
    if "ruling" in asked:
        return Ruling(**asked["ruling"])
    return _torches(match)
"""
)


@pytest.fixture(scope="module")
def judging(server):
    with serving(server.database_url, GAME + "[pvp.broken]", files={"rules.py": RULES}) as api:
        yield api


@pytest.fixture
def duel(api, judging):
    """The player who is to move, and then the other."""
    pair = matched(judging.player(), judging.player())
    state = ok(play(pair[0]))
    return pair if state["side"] == state["to_move"] else pair[::-1]


def move(player, **data):
    return play(player, "turn", number=ok(play(player))["sent"] + 1, data=data)


def test_the_last_turn_settles_it_and_a_lie_changes_nothing(duel):
    mover, other = duel
    while not ok(move(mover, count=1))["settled"]:
        assert ok(play(other, "report", result="win"))["report"] is None
        mover, other = other, mover
    assert ok(play(other, "report", result="win"))["settled"]["result"] == "loss"
    assert (settled(mover), settled(other)) == (("judged", "win", 162), ("judged", "loss", -162))
    assert [(record(each)["games"], each.flags(), poll(each)) for each in duel] == [(1, {}, "done")] * 2


def test_a_turn_that_the_judge_refuses_or_fails_on_is_not_kept(duel):
    mover, other = duel
    assert "other player's turn" in refused(move(other, count=1), 400, "bad_request")["detail"]
    for count in (0, 4, 1.0, True, "1", None):
        refused(move(mover, count=count), 400, "bad_request")
    for ruling in ({"winner": 2}, {"to_move": "me"}, {"loser": 0}):
        refused(move(mover, ruling=ruling), 409, "rule_failed")
    assert (ok(play(other))["turns"], "rule_failed" in mover.flags()) == ([], True)
    assert ok(move(mover, ruling={"winner": "draw"}))["settled"]["result"] == "draw"


def test_a_late_move_loses_and_the_waiting_side_cannot_touch_the_clock(api, duel):
    mover, other = duel
    pass_time(api, 50)
    state = ok(move(other, ruling={"to_move": ok(play(mover))["side"]}))
    assert state["move_seconds"] <= 10
    pass_time(api, 10)
    refused(play(mover, "turn", number=1, data={"count": 1}), 409, "match_over")
    assert (settled(mover), settled(other)) == (("late", "loss", -162), ("late", "win", 162))
    assert (list(mover.flags()), other.flags()) == (["match_over"], {})


@pytest.mark.parametrize("first_back", [0, 1])
def test_each_move_starts_a_new_clock_and_so_does_the_end_of_an_outage(api, duel, first_back):
    pass_time(api, 50)
    assert ok(move(duel[0], count=1))["move_seconds"] > 55
    pass_time(api, 400)
    state = ok(play(duel[first_back]))
    assert (state["settled"], state["move_seconds"] > 55) == (None, True)
    pass_time(api, 60)
    assert settled(duel[0]) == ("late", "win", 162)


@pytest.mark.parametrize(
    ("last_word", "ending"), [({"winner": 0}, "judged"), ({}, "abandoned"), ({"no": 1}, "abandoned")]
)
def test_a_match_that_is_dragged_out_gets_a_last_ruling(api, duel, last_word, ending):
    ok(move(duel[0], ruling={}, at_the_end=last_word))
    pass_time(api, 3600)
    assert settled(duel[1])[0] == ending


def test_the_first_to_resign_loses_at_once(duel):
    first, second = duel
    assert ok(play(first, "report", result="loss"))["settled"]["ending"] == "conceded"
    assert ok(play(second, "report", result="loss"))["settled"]["result"] == "win"


@pytest.mark.parametrize(("limit", "most"), [("TURNS", 2), ("BYTES", 30)])
def test_one_player_cannot_use_up_the_turns_of_the_other(duel, monkeypatch, limit, most):
    monkeypatch.setattr(judge, limit, most)
    for _ in range(2):
        ok(move(duel[0], ruling={}))
    refused(move(duel[0], ruling={}), 413, "too_large")
    ok(move(duel[1], ruling={}))


def test_a_judge_can_leave_a_queue_to_reports_and_one_that_fails_at_the_start_costs_nothing(api, judging):
    pair = judging.player(), judging.player()
    for queue in ("broken", "other"):
        for player in checked(*pair, queue=queue):
            answer(player, "accept", queue)
        poll(pair[0], queue)
        if queue == "broken":
            assert [settled(player) for player in pair] == [("abandoned", None, 0)] * 2
    for player, result in zip(pair, ("win", "loss"), strict=True):
        ok(play(player, "report", result=result))
    assert (settled(pair[0]), join(pair[0], "broken")) == (("agreed", "win", 162), "queued")
