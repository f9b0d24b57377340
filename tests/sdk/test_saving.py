"""Saves: what is sent, and what the game is told."""

import json

import pytest

from tests.sdk.driver import NEW_GAME, SAVES
from tests.sdk.steps import in_step, progress, refusal, win
from tests.support.client import noise, ok


def test_a_games_own_state_becomes_the_first_save_and_is_there_after_a_reload(device):
    played = NEW_GAME | {"hero": "<b>Zoë</b> 🐉", "maxFloor": 4, "a/b~c": [None, True, 1.5]}
    game = device().start(played).settle()
    owner = game.owner()
    assert progress(owner.data()) == played
    game.play(maxFloor=5)
    game.call("close")
    assert progress(owner.data()) == played | {"maxFloor": 5}
    assert progress(game.restart().state) == played | {"maxFloor": 5}
    assert game.owner().account == owner.account


def test_an_unchanged_state_sends_nothing_and_a_burst_is_one_save(game, owner):
    game.network.forget()
    assert game.call("save")["state"] == "saved"
    game.restart().settle()
    assert game.network.seen(*SAVES) == []
    for xp in range(1, 6):
        game.play(xp=xp)
    for saving in [game.begin("save") for _ in range(3)]:
        assert saving()["state"] == "saved"
    assert len(game.network.seen(*SAVES)) == 1 and owner.data()["xp"] == 5


def test_autosave_saves_and_catches_up_with_no_call(device):
    game = device().start(autosave_seconds=0.05).settle()
    owner = game.owner()
    game.network.fail(SAVES, "dropped")
    game.play(xp=9)
    game.until(lambda seen: owner.data()["xp"] == 9 and seen["status"]["state"] == "saved", "the autosave")
    assert "offline" in [status["state"] for status in game.look()["statuses"]]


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


def test_a_save_that_is_too_large_is_reported_and_kept(game, owner):
    owner.gift(currency={"gold": 1})
    game.play(pad="x" * 170_000)
    assert game.settle().look()["status"]["near_limit"]
    game.play(pad="x" * 210_000, xp=5)
    status = game.call("save")
    assert (status["state"], status["code"]) == ("refused", "too_large")
    assert game.look()["statuses"][-1] == status and owner.data()["xp"] == 0
    game.begin("battle", "rat")
    assert game.call("spend", {"gold": 1})["currency"] == {"gold": -1}
    assert game.network.seen("POST /api/battle") == []
    assert game.restart().shows("refused")["code"] == "too_large" and game.state["xp"] == 5
    game.play(pad="")
    in_step(game, owner)
    assert owner.data()["xp"] == 5 and len(game.uids) == 1 and not game.look()["status"]["near_limit"]


@pytest.mark.parametrize("newer_build", ["on this device", "elsewhere"])
def test_an_outdated_game_is_told_and_writes_nothing(game, owner, newer_build):
    if newer_build == "elsewhere":
        ok(owner.save(owner.open()["data"] | {"xp": 1}, schema=2))
    else:
        game.restart(schema=2).play(xp=1)
        game.settle()
    stored = owner.get("/api/save")
    game.restart(schema=1)
    status = game.call("save")
    assert (status["state"], status["code"]) == ("refused", "client_outdated")
    assert (stored["schema"], owner.get("/api/save")["ver"]) == (2, stored["ver"])
    in_step(game.restart(schema=2), owner)
    assert game.state["xp"] == 1


@pytest.mark.parametrize(("choice", "floor"), [("mine", 0), ("theirs", 1)])
def test_a_regression_is_a_conflict(game, owner, choice, floor):
    game.play(maxFloor=0)
    game.begin("save")
    conflict = game.conflict()
    assert (conflict["code"], conflict["path"]) == ("regression", "/maxFloor")
    assert [conflict[side]["summary"]["/maxFloor"] for side in ("mine", "theirs")] == [0, 1]
    in_step(game.choose(choice), owner)
    assert game.state["maxFloor"] == floor


def test_a_fresh_start_destroys_the_items_and_repeats_no_reward(game, owner):
    owner.gift(extra={"xp": 5})
    club = win(game)
    assert game.settle().state["xp"] == 5
    game.call("fresh_start")
    in_step(game, owner)
    assert progress(game.state) == NEW_GAME and owner.wallet() == {"gold": 10}
    assert [(tomb["uid"], tomb["dead"]) for tomb in owner.inventory()["tombs"]] == [(club, True)]


def test_revert_takes_the_servers_save_but_not_offline(game, owner):
    game.play(xp=3)
    game.network.offline = True
    assert game.call("revert")["state"] == "offline" and game.state["xp"] == 3
    assert refusal(game, "wallet").code == "offline"
    game.network.offline = False
    game.play(pad="x" * 210_000)
    assert game.call("save")["state"] == "refused"
    game.call("revert")
    in_step(game, owner)
    assert progress(game.state) == NEW_GAME | {"hero": "Ash", "maxFloor": 1}
