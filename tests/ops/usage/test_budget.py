import pytest

from tests.support.app import game_of
from tests.support.client import key, noise, ok, refused

LIMITS = "[limits]\nrequests_per_second = 0\n"


def save_until_refused(player, data):
    for count in range(100):
        response = player.save(data(count))
        if response.status_code != 200:
            return count, response
    pytest.fail("the budget never tripped")


def test_a_runaway_is_stopped_and_told_and_nobody_else_is(serve):
    api = serve(LIMITS + "write_rows_per_minute = 12")
    runaway, neighbour = api.player(), api.player()
    landed, response = save_until_refused(runaway, lambda n: {"n": n})

    # A burst of 60 rows: 4 for the open, 8 for the first save and 3 for each later one.
    assert landed == 17
    problem = refused(response, 429, "rate_limited")
    assert (problem["budget"], problem["limit"]) == ("rows", 12)
    assert runaway.data() == {"n": landed - 1}
    assert "write_budget" in runaway.flags()
    ok(neighbour.save({"n": 0}))
    ok(runaway.ops("grants", {"gid": key(), "currency": {"gold": 1}}))

    api.clock.advance(seconds=int(response.headers["retry-after"]))
    ok(runaway.save({"n": "again"}))


def test_a_save_larger_than_the_whole_budget_lands_and_is_paid_off_in_a_minute(serve):
    api = serve(LIMITS + "write_bytes_per_minute = 1000")
    player = api.player()
    landed, response = save_until_refused(player, lambda n: {"noise": noise(n, 50_000)})
    assert landed == 1
    assert refused(response, 429, "rate_limited")["budget"] == "bytes"
    assert int(response.headers["retry-after"]) == 61

    api.clock.advance(seconds=61)
    ok(player.save({"noise": noise(7, 50_000)}))


def test_a_runaway_ops_script_is_stopped_and_the_player_plays_on(serve):
    player = serve(LIMITS + "write_rows_per_minute = 8").player()
    statuses = [player.ops("grants", {"gid": key(), "currency": {"gold": 1}}).status_code for _ in range(12)]
    assert statuses == [200] * 10 + [429] * 2
    ok(player.save({}))


def test_the_budget_is_on_by_default_and_off_with_the_request_limit():
    assert game_of("[limits]").limits.write_rows_per_minute == 3000
    assert game_of(LIMITS).limits.write_rows_per_minute == game_of(LIMITS).limits.write_bytes_per_minute == 0


def test_overdrafts_are_forgiven_only_so_often(serve):
    api = serve(LIMITS + "write_bytes_per_minute = 1000")
    player, waits = api.player(), []
    for n in range(8):
        ok(player.save({"noise": noise(n, 50_000)}))
        waits.append(int(player.save({}).headers["retry-after"]))
        api.clock.advance(seconds=waits[-1])
    assert waits[0] == 61 and 1000 < waits[-1] <= 3601


def test_a_spent_budget_stops_no_logout_refresh_or_match(serve):
    player = serve(LIMITS + "write_rows_per_minute = 12\n[pvp.duel]").player()
    ticket = ok(player.request("POST", "/api/pvp/join", {"queue": "duel", "request_id": key()}))
    save_until_refused(player, lambda n: {"n": n})

    ok(player.request("POST", "/api/pvp/poll", {"queue": "duel"}))
    ok(player.request("POST", "/api/pvp/cancel", {"queue": "duel", "ticket": ticket["ticket"]}))
    ok(player.request("POST", "/api/auth/refresh"))
    refused(player.save({}), 429, "rate_limited")
    ok(player.request("POST", "/api/auth/logout"))
