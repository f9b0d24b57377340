"""Turns, reports and silence."""

from functools import partial

import pytest

from grantlane.features.pvp.upkeep import JOB
from tests.features.pvp.steps import GAME, ask, join, matched, pass_time, play, poll, record, settled
from tests.ops.backup.site import Site
from tests.support.client import ok, refused, together


def test_turns_reach_both_in_one_order_and_each_once(api, pair):
    ok(pair[0].save({"hero": "Ash"}))
    first, second = matched(*pair)
    sends = [
        partial(play, player, "turn", number=1, data={"by": player.account}) for player in (first, second) * 2
    ]
    list(map(ok, together(*sends)))
    one, other = ok(play(first)), ok(play(second))
    assert one["turns"] == other["turns"] and [turn["seq"] for turn in one["turns"]] == [1, 2]
    assert (one["seed"], 1 - one["side"], "Ash") == (other["seed"], other["side"], other["opponent"]["name"])
    assert ok(play(first, "turn", number=2, data={}, after=2))["turns"] == [
        {"seq": 3, "side": one["side"], "data": {}}
    ]
    refused(play(first, "turn", number=2, data={"other": 1}), 422, "key_reused")
    refused(play(first, "turn", number=4, data={}), 400, "bad_request")
    refused(play(first, "turn", number=3, data={"big": "x" * 20_000}), 413, "too_large")
    for unreadable in (b'"\xff"', rb'"\ud800"', b"9" * 5000, b"1e999", b"[" * 32 + b"]" * 32):
        spoilt = b'{"match":"%b","number":3,"data":{"a":%b}}' % (one["match"].encode(), unreadable)
        refused(first.request("POST", "/api/pvp/turn", spoilt), 400, "bad_request")
    refused(play(first, "turn", number=3, data=[]), 400, "bad_request")
    refused(ask(api.player(), "match", match=one["match"]), 404, "not_found")


@pytest.mark.parametrize(("results", "changes"), [(("win", "loss"), (162, -162)), (("draw", "draw"), (0, 0))])
def test_a_match_settles_once_and_both_can_queue_again(pair, results, changes):
    players = matched(*pair)
    reports = [
        partial(play, player, "report", result=result)
        for player, result in zip(players, results, strict=True)
    ]
    list(map(ok, together(*reports * 3)))
    for player, result, change in zip(players, results, changes, strict=True):
        assert (settled(player), poll(player)) == (("agreed", result, change), "done")
        assert record(player) == {
            "rating": 1500 + change,
            "deviation": 290,
            "games": 1,
            "wins": int(change > 0),
        }
        assert player.get("/api/boards/duels/me")["me"]["score"] == str(1500 + change)
    refused(play(players[0], "turn", number=1, data={}), 409, "match_over")
    refused(play(players[1], "report", result="win"), 422, "key_reused")
    assert join(players[0]) == "queued"


def test_a_disagreement_is_flagged_and_moves_no_rating(api, pair):
    for player in matched(*pair):
        ok(play(player, "report", result="win"))
    for player in pair:
        assert (settled(player), record(player)["games"]) == (("disputed", None, 0), 0)
        assert "pvp_disputed" in player.flags()
    assert ok(api.ops("pvpq"))["matches"][0]["reports"] == ["win", "win"]


@pytest.mark.parametrize(
    ("reports", "loser"), [(("loss", "loss"), 0), (("loss", "draw"), 0), (("draw", "loss"), 1)]
)
def test_the_first_to_resign_loses_and_nobody_is_flagged(pair, reports, loser):
    for player, result in zip(matched(*pair), reports, strict=True):
        ok(play(player, "report", result=result))
    assert settled(pair[loser]) == ("conceded", "loss", -162)
    assert settled(pair[1 - loser]) == ("conceded", "win", 162)
    assert [player.flags() for player in pair] == [{}, {}]


def test_one_who_keeps_causing_disputes_is_overruled_until_ten_matches_have_passed(api):
    def meet(other, *reports):
        api.sql("DELETE FROM ratings")  # so that any two are within the band
        for player, result in zip(matched(liar, other), reports, strict=True):
            ok(play(player, "report", result=result))
        return settled(other)[:2]

    liar, victim, honest = api.player(), api.player(), api.player()
    # However often it happens between the same two, neither is marked.
    assert [meet(victim, "win", "win") for _ in range(3)] == [("disputed", None)] * 3
    assert meet(api.player(), "win", "win") == ("disputed", None)
    assert meet(honest, "win", "win") == ("overruled", "win")
    assert (settled(liar), honest.flags()) == (("overruled", "loss", -162), {})
    for _ in range(8):
        meet(victim, "loss", "win")
    assert meet(api.player(), "win", "win") == ("disputed", None)


def test_a_lone_report_stands_only_after_a_whole_wait_that_turns_cannot_lengthen(api, pair):
    claimer, staller = matched(*pair)
    pass_time(api, 500)
    ok(play(claimer, "report", result="win"))
    for _ in range(2):
        pass_time(api, 290)
        assert settled(claimer) is None
    assert ok(play(staller, "turn", number=1, data={}))["opponent_report"] == "win"
    ok(play(claimer, "report", result="win"))
    assert settled(claimer) is None
    pass_time(api, 20)
    assert ok(play(staller, "report", result="win"))["settled"]["result"] == "loss"
    assert settled(claimer) == ("silence", "win", 162)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_player_who_vanishes_loses_to_one_who_stays(api, pair, is_deleted):
    stayer, leaver = matched(*pair)
    if is_deleted:
        ok(leaver.ops("delete", {"confirm": leaver.account}))
    for _ in range(3):
        assert settled(stayer) is None
        pass_time(api, 200)
    assert settled(stayer) == ("silence", "win", 162)
    assert len(api.sql("SELECT FROM ratings WHERE account_id = $1", leaver.account)) == (not is_deleted)


def test_when_both_are_cut_off_nobody_loses(api, pair):
    first, second = matched(*pair)
    pass_time(api, 160)
    ok(play(first))
    pass_time(api, 450)
    assert settled(second) is None, "the other has not been heard from lately either"
    pass_time(api, 700)
    assert (settled(first), poll(second)) == (("abandoned", None, 0), "done")


@pytest.mark.parametrize("claim", [None, "win"])
def test_the_first_one_back_from_an_outage_does_not_win_by_it(api, pair, claim):
    first, second = matched(*pair)
    if claim:
        ok(play(first, "report", result=claim))
    pass_time(api, 160)
    ok(play(first))
    pass_time(api, 430 if claim else 450)
    assert settled(first) is None
    pass_time(api, 20)
    assert (settled(first), settled(second)) == (None, None)


@pytest.mark.parametrize(
    ("claim", "outcome"), [("win", ("abandoned", None, 0)), ("loss", ("silence", "win", 162))]
)
def test_after_an_outage_a_lone_report_stands_only_against_its_player(api, pair, claim, outcome):
    first, second = matched(*pair)
    ok(play(first, "report", result=claim))
    pass_time(api, 600)
    assert settled(second) == outcome


def test_a_match_cannot_go_on_for_ever_and_is_later_forgotten(api, pair, tmp_path):
    players = matched(*pair)
    for number in range(1, 10):
        for player in players:
            ok(play(player, "turn", number=number, data={}))
        pass_time(api, 400)
    assert settled(players[0]) == ("abandoned", None, 0)
    pass_time(api, 30 * 86_400)
    Site(api, str(tmp_path), GAME).run_job(JOB)
    refused(play(players[0]), 404, "not_found")
    assert api.sql("SELECT FROM pvp_turns WHERE match_id = $1", players[0].ticket["match"]) == []
    assert (poll(players[0]), join(players[0])) == ("done", "queued")


def test_ratings_survive_the_loss_of_the_database_and_tickets_do_not(api, pair, tmp_path):
    site = Site(api, str(tmp_path), GAME)
    for player, result in zip(matched(*pair), ("win", "loss"), strict=True):
        ok(play(player, "report", result=result))
    join(pair[0])
    site.back_up()
    site.lose_database()
    assert site.restore() == 0
    assert (record(pair[0])["rating"], join(pair[0])) == (1662, "queued")
