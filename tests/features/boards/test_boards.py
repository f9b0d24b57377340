"""Kinds, sources, ranks, periods and who is shown."""

from datetime import timedelta
from functools import partial

import pytest

from grantlane.features.boards.closing import JOB
from tests.features.boards.steps import GAME, listed, order, rows, score_of, scoring, submit
from tests.support.client import key, ok, put, refused, together


def test_each_kind_folds_its_scores(api):
    player = api.player()
    expected = {
        "best": "9",
        "fastest": "2",
        "latest": "4",
        "sum": "15",
        "stars": "4.30434782609",
        "heat": "15",
    }
    for board, score in expected.items():
        assert (
            [ok(submit(player, board, each))["score"] for each in (9, 2, 4)][-1]
            == score
            == score_of(player, board)
        )
    api.clock.advance(days=6)
    assert score_of(player, "heat") == "3.75"


def test_one_rave_does_not_beat_many_good_reviews(api):
    lucky, steady = scoring(api, "stars", 5, 4.8)
    for _ in range(9):
        ok(submit(steady, "stars", 4.8))
    assert order("stars", [lucky, steady]) == [1, 0]


def test_heat_reorders_by_arrivals_alone_also_twenty_years_on(api):
    api.clock.advance(days=20 * 365)
    [old] = scoring(api, "heat", 100)
    api.clock.advance(days=3)
    players = [old, *scoring(api, "heat", 49, 51)]
    stored = api.sql("SELECT xmin::text FROM board_entries")
    api.clock.advance(days=3)
    assert order("heat", players) == [2, 0, 1]
    assert [entry["score"] for entry in listed(old, "heat")] == ["25.5", "25", "24.5"]
    assert api.sql("SELECT xmin::text FROM board_entries") == stored


def test_ties_go_to_whoever_got_there_first(api):
    players = scoring(api, "latest", 5, 5, 4, 5, 5)
    ok(submit(players[2], "latest", 5))
    ok(submit(players[0], "latest", "5.0"))
    assert order("latest", players) == [0, 1, 3, 4, 2]


def test_scores_past_a_float_sort_and_sum(api):
    players = scoring(api, "sum", "1e309", "9.99e308", -1, "2e9000000000000000", 2**53 + 1, 2**53)
    body = b'{"epoch":"%b","request_id":"r","score":1e309}' % players[1].epoch.encode()
    assert ok(players[1].request("POST", "/api/boards/sum", body))["score"] == "1.999e+309"
    assert order("sum", players) == [3, 1, 0, 4, 5, 2]


def test_a_zero_or_worse_score_leaves_one_entry_in_its_place(api):
    players = scoring(api, "best", 0, 7, -3)
    for player, score in ((players[0], 0), (players[1], 0), (players[1], -9)):
        assert rows(submit(player, "best", score)) == 1, "only its key"
    assert order("best", players) == [1, 0, 2]


@pytest.mark.parametrize("count", [1, 6, 7])
def test_around_at_every_rank_for_odd_and_even_sizes(api, count):
    players = scoring(api, "fastest", *range(1, count + 1))
    board = listed(players[0], "fastest", limit=2)
    for place, player in enumerate(players):
        for size in (1, 2, 3, 4, 11):
            start = max(min(place - size // 2, count - size), 0)
            around = player.get("/api/boards/fastest/around", limit=size)
            assert (around["entries"], around["me"], around["total"]) == (
                board[start:][:size],
                board[place],
                count,
            )
    outsider = api.player().get("/api/boards/fastest/around")
    assert (outsider["me"], outsider["entries"], outsider["total"]) == (None, [], count)


def test_a_score_counts_once_however_it_is_repeated(api):
    player = api.player()
    answers = [ok(each) for each in together(*[partial(submit, player, "sum", 3, request_id="r")] * 5)]
    assert sorted(each["replayed"] for each in answers) == [False] + [True] * 4
    refused(submit(player, "sum", 4, request_id="r"), 422, "key_reused")
    refused(submit(player, "best", 3, request_id="r"), 422, "key_reused")
    for _ in range(2):
        ok(player.ops("scores", {"request_id": "r", "board": "sum", "score": 10}))
    assert score_of(player, "sum") == "13"


def test_refusals_change_nothing(api):
    player = api.player()
    refused(submit(player, "wins", 1), 403, "forbidden")
    refused(submit(player, "nothing", 1), 404, "not_found")
    refused(submit(player, "best", 1, epoch="old"), 409, "stale_epoch")
    assert refused(submit(player, "fastest", 0.5), 400, "bad_request")["least"] == 1
    for board, score in (
        ("best", "Infinity"),
        ("best", None),
        ("best", "\ud800".encode("unicode_escape").decode()),
        ("heat", -1),
    ):
        refused(submit(player, board, score), 400, "bad_request")
    refused(player.request("GET", "/api/boards/best", cursor="x"), 400, "bad_request")
    assert api.sql("SELECT * FROM board_entries") == []


def test_only_credited_battles_score_and_each_once(api):
    player = api.player()
    for encounter, fields in [("rat", {"event_id": "e"})] * 2 + [
        ("ogre", {}),
        ("ogre", {"won": False}),
        ("gate", {}),
    ]:
        ok(player.battle(encounter, **fields))
    assert score_of(player, "wins") == "6"


def test_a_save_scores_when_its_value_moves_and_costs_nothing_otherwise(api, serve):
    def play(player):
        ok(player.save({"hero": "Ash", "run": {"floor": 3, "hp": 1}, "gold": "1e400"}))
        return [player.patch(put(path, 2)) for path in ("/run/hp", "/run/floor")]

    player = api.player()
    (same, lower), (alone, _) = play(player), play(serve("", url=api.database_url).player())
    assert same.headers["grantlane-cost"] == alone.headers["grantlane-cost"]
    assert rows(lower) == rows(alone)
    assert (score_of(player, "floors"), score_of(player, "gold")) == ("3", "1e+400")

    ok(player.patch(put("/run", {"floor": 4}) + put("/gold", 5)))
    refused(player.patch(put("/gold", 6), base_ver=0), 409, "version_conflict")
    ok(player.patch(put("/run/floor", "high")))
    assert (score_of(player, "floors"), score_of(player, "gold")) == ("4", "5")
    assert "score_unusable" in player.flags()
    ok(player.ops("rollback", {"request_id": key(), "id": player.history()[-1]["id"]}))
    assert (score_of(player, "floors"), score_of(player, "gold")) == ("4", "1e+400")


def test_a_new_board_picks_up_an_unchanged_value_at_the_next_save(api, serve):
    before = serve("", url=api.database_url).player()
    ok(before.save({"hero": "Old", "gold": 8}))
    player = api.player(before.device)
    ok(player.patch(put("/other", 1)))
    assert [(entry["name"], entry["score"]) for entry in listed(player, "gold")] == [("Old", "8")]


def test_a_changed_board_starts_empty_and_the_old_one_is_kept(api, serve):
    [player] = scoring(api, "heat", 8)
    changed = serve(GAME.replace("half_life_days = 3", "half_life_days = 4"), url=api.database_url)
    assert listed(changed.player(), "heat") == []
    assert score_of(player, "heat") == "8"


@pytest.mark.parametrize(
    ("hero", "name"),
    [(b'" A\\n\\u202eB\\u0000\\ud800<b> "', "A B<b>"), (b'"%b"' % (b"x" * 99_000), "x" * 40), (b"7", None)],
    ids=["controls", "long", "number"],
)
def test_a_name_is_made_safe_to_show(api, hero, name):
    [player] = scoring(api, "best", 1)
    ok(player.save({"hero": "Before"}))
    ok(player.save(b'{"hero":%b}' % hero))
    assert listed(player, "best")[0]["name"] == name


def test_a_blank_name_that_is_already_stored_shows_as_none(api):
    [player] = scoring(api, "best", 1)
    ok(player.save({"hero": "Before"}))
    api.sql("UPDATE player_names SET name = $2 WHERE account_id = $1", player.account, "\u3164\u200d\u2800")
    assert listed(player, "best")[0]["name"] is None


def test_banned_players_leave_and_return_to_their_place(api, site):
    players = scoring(api, "best", 1, 5, 5, 9)
    until = (api.clock.now + timedelta(days=1)).isoformat()
    ok(players[1].ops("ban", {"reason": "cheating"}))
    for player in players[2:]:
        ok(player.ops("ban", {"reason": "rude", "until": until}))
    ok(players[1].ops("scores", {"request_id": key(), "board": "sum", "score": 1}))
    site.run_job(JOB)
    assert (order("best", players), order("sum", players)) == ([0], [])
    assert [entry["hidden"] for entry in ok(players[1].ops("scores"))["entries"]] == [True, True]

    api.clock.advance(days=1)
    ok(submit(players[2], "best", 2))
    assert order("best", players) == [2, 0]
    site.run_job(JOB)
    ok(players[1].ops("unban", {}))
    assert (order("best", players), order("sum", players)) == ([3, 1, 2, 0], [1])


def test_deletion_and_removal_take_a_player_off(api):
    players = scoring(api, "best", 1, 2, 3)
    assert len(ok(players[2].ops("export"))["tables"]["board_entries"]) == 1
    ok(players[2].ops("delete", {"confirm": players[2].account}))
    removal = {"request_id": key(), "board": "best"}
    assert ok(players[1].ops("scores/remove", removal))["removed"]
    assert order("best", players) == [0]
    ok(submit(players[1], "best", 0))
    assert ok(players[1].ops("scores/remove", removal))["replayed"]
    assert order("best", players) == [0, 1]
