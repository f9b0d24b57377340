"""Turns, prizes, expiry, and what a restore brings back."""

from datetime import UTC, datetime, timedelta

from grantlane.features.boards.closing import JOB
from grantlane.platform.jobs.runner import run_due
from tests.features.boards.steps import GAME, listed, order, score_of, scoring, submit
from tests.support.client import key, ok, put, refused

MONDAY = datetime(2030, 1, 14, tzinfo=UTC)


def gold(players):
    return [player.wallet().get("gold", 0) for player in players]


def test_every_period_turns_at_one_instant(api):
    player = api.player()
    boards = player.get("/api/boards")["boards"]
    ends = {"daily": "2030-01-08", "seasonal": "2030-01-11", "weekly": "2030-01-14"}
    assert (boards["best"]["ends_at"], boards["weekly"]["prizes"]) == (None, [1, 3])
    for board, day in ends.items():
        assert boards[board]["ends_at"] == f"{day}T00:00:00Z"
        api.clock.now = datetime.fromisoformat(boards[board]["ends_at"]) - timedelta(microseconds=1)
        ok(submit(player, board, 1, request_id=board))
        api.clock.advance(microseconds=1)
        assert ok(submit(player, board, 1, request_id=board))["period"] == boards[board]["period"]
        assert score_of(player, board) is None
        ok(submit(player, board, 2))
        assert (score_of(player, board), score_of(player, board, period="previous")) == ("2", "1")
    assert score_of(player, "weekly", period="2030-01-09") == "1"
    for period in ("2030-01-21", "2030-02-30", "0000-01-01", "all"):
        refused(player.request("GET", "/api/boards/weekly", period=period), 404, "not_found")


def test_prizes_are_paid_once_by_the_places_at_the_close(api, site):
    players = scoring(api, "weekly", 1, 2, 3, 4, 5)
    ok(players[4].ops("ban", {"reason": "cheating"}))
    api.clock.now = MONDAY + timedelta(seconds=30)
    site.run_job(JOB)
    assert gold(players[:4]) == [0] * 4, "a write from before midnight may still be on its way"

    api.clock.advance(minutes=2)
    site.do(lambda service: run_due([JOB], service.call))
    ok(players[4].ops("unban", {}))
    site.run_job(JOB)
    assert gold(players) == [0, 10, 10, 100, 0]
    [grant] = players[3].pending()
    assert (grant["gid"], grant["items"][0]["origin"]["place"]) == ("board:weekly:2030-01-07/2030-01-14", 1)


def test_a_prize_is_paid_though_the_server_was_off_until_its_period_expired(api, site):
    players = scoring(api, "weekly", 1)
    api.clock.advance(weeks=9)
    site.run_job(JOB)
    assert (gold(players), api.sql("SELECT * FROM board_entries")) == ([100], [])


def test_old_periods_expire_and_their_heat_stands_still(api, site):
    [player] = scoring(api, "daily", 8)
    ok(submit(player, "best", 1))
    api.clock.advance(days=2)
    site.run_job(JOB)
    assert listed(player, "daily", period="2030-01-07")[0]["score"] == "7.127189745"
    api.clock.advance(days=1)
    refused(player.request("GET", "/api/boards/daily", period="2030-01-07"), 404, "not_found")
    site.run_job(JOB)
    assert api.sql("SELECT period FROM board_entries") == [("all",)]


def test_a_restore_brings_back_the_order_and_pays_no_prize_twice(api, site):
    players = scoring(api, "weekly", 1, 2)
    for player in players:
        ok(submit(player, "best", 5))
    api.clock.now = MONDAY + timedelta(hours=1)
    site.run_job(JOB)
    site.back_up()
    site.lose_database()
    assert site.restore() == 0
    site.run_job(JOB)
    assert (order("best", players), gold(players)) == ([0, 1], [10, 100])


def test_a_sweep_that_was_cut_off_lets_no_place_be_won_twice(api, site):
    first, second, third = scoring(api, "weekly", 1, 2, 3)
    site.back_up()
    ok(submit(first, "weekly", 9))
    ok(submit(second, "weekly", 20))
    api.clock.now = MONDAY + timedelta(hours=1)
    site.run_job(JOB)
    site.archive(first)
    site.lose_database()
    assert site.restore() == 0
    site.run_job(JOB)
    assert gold([first, second, third]) == [10, 100, 10], (
        "the places of the close, not of the restored scores"
    )


def test_a_ban_that_ran_out_costs_no_prize_and_support_does_not_move_it(api, site):
    player = api.player(realm="eu")
    ok(submit(player, "weekly", 1))
    ok(api.ops("scores", {"request_id": key(), "board": "weekly", "score": 1}, account=player.account))
    ok(player.ops("ban", {"reason": "rude", "until": (MONDAY - timedelta(hours=1)).isoformat()}))
    api.clock.now = MONDAY + timedelta(hours=1)
    site.run_job(JOB)
    assert (gold([player]), [realm["realm"] for realm in player.get("/api/me")["realms"]]) == ([100], ["eu"])


def test_an_account_that_is_restored_alone_wins_no_closed_period(api, site):
    players = scoring(api, "weekly", 1, 2, 3, 4)
    api.clock.now = MONDAY + timedelta(hours=1)
    site.run_job(JOB)
    site.back_up()
    site.lose_database()
    assert site.restore(players[0]) == 0
    site.run_job(JOB)
    assert gold(players[:1]) == [0]


def test_a_change_to_game_toml_reopens_no_season_and_scores_no_old_value(api, serve):
    [player] = scoring(api, "seasonal", 1)
    ok(player.save({"hero": "Ash", "gold": 50}))
    ok(api.player(player.device, "second").save({}))
    api.clock.advance(days=5)
    toml = (
        GAME.replace("days = 10", "days = 14") + '[boards.new]\nkind = "best"\nperiod = "day"\npath = "/gold"'
    )
    later = serve(toml, url=api.database_url, clock=api.clock).player(player.device)
    ok(later.patch(put("/other", 1)))
    assert (score_of(later, "seasonal"), score_of(later, "new")) == (None, None)
    assert listed(later, "gold")[0]["name"] == "Ash"
