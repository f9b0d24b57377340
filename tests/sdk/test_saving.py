"""Saves: what is sent, and what the game is told."""

import json

from tests.sdk.driver import SAVES
from tests.sdk.steps import in_step, win
from tests.support.client import noise


def test_a_save_costs_what_changed(game, owner):
    log = [{"n": n, "text": noise(n, 120)} for n in range(1000)]
    game.play(log=log)
    game.settle()
    whole = game.network.seen(*SAVES)[-1]
    assert len(whole.content) > 140_000 and whole.wire_bytes < 0.7 * len(whole.content)
    game.network.forget()
    game.play(log=[{"n": -1}, *log[:500], *log[501:]], xp=1)
    win(game)
    in_step(game, owner)
    assert {(each.route, len(each.content) < 1000) for each in game.network.seen(*SAVES)} == {
        (SAVES[1], True)
    }


def test_the_stored_save_is_the_state_through_changes_of_type_and_shape(game, owner):
    game.play(pad=noise(0, 2000))
    for value in (
        [1, 2, 3],
        [3, 1, True],
        {"0": 1, "": {"~": []}},
        {"": {"~": [0]}, "-": None},
        [],
        0,
        False,
    ):
        game.play(odd=value)
        game.settle()
        assert json.dumps(owner.data()["odd"], sort_keys=True) == json.dumps(value, sort_keys=True)
