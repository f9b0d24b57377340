"""Tickets, pairing and the ready check."""

from functools import partial

from grantlane.base.db.query import Query
from grantlane.features.pvp import upkeep
from tests.features.pvp.steps import GAME, answer, ask, checked, join, matched, pass_time, poll
from tests.support.client import key, ok, refused, together
from tests.support.server import wait_for


def rated(api, rating):
    player = api.player()
    api.sql(
        "INSERT INTO ratings VALUES ($1, 'duel', $2, 60, 0.06, 9, 5, $3)",
        player.account,
        rating,
        api.clock.now,
    )
    return player


def test_a_double_tap_makes_one_ticket_and_nobody_meets_themselves(api):
    player = api.player()
    taps = [partial(ask, player, "join", queue="duel", request_id=key()) for _ in range(6)]
    assert len({(each["ticket"], each["status"]) for each in map(ok, together(*taps))}) == 1
    idle = ask(player, "poll", queue="duel")
    assert (idle.json()["status"], idle.headers["grantlane-cost"]) == ("queued", "rows=0, trips=2")


def test_a_ticket_tells_only_its_status_until_both_accept(pair):
    first, second = checked(*pair)
    assert answer(first, "accept") == "ready_check"
    assert first.ticket | {"seconds": 0, "ticket": ""} == {
        "ticket": "", "status": "ready_check", "seconds": 0, "accepted": True, "match": None,
    }  # fmt: skip
    assert (answer(second, "accept"), poll(first)) == ("matched", "matched")
    assert first.ticket["match"] == second.ticket["match"]
    assert (answer(first, "cancel"), join(first)) == ("matched", "matched")


def test_the_band_widens_with_age_and_the_nearest_is_taken(api):
    waiting, far, near = rated(api, 1500), rated(api, 1100), rated(api, 1800)
    assert [join(each) for each in (waiting, far, near)] == ["queued"] * 3
    pass_time(api, 150)
    assert poll(waiting) == "queued"
    pass_time(api, 200)
    assert [poll(each) for each in (waiting, far, near)] == ["ready_check", "queued", "ready_check"]


def test_whoever_accepted_keeps_their_wait_and_a_dodge_costs_more_each_time(api, pair):
    stayer, dodger = pair
    join(stayer)
    for penalty, how in ((10, "cancel"), (20, "vanish"), (40, "cancel")):
        checked(stayer, dodger)
        answer(stayer, "accept")
        if how == "vanish":
            pass_time(api, 600)
        waited = api.sql("SELECT queued_at FROM pvp_tickets WHERE account_id = $1", stayer.account)
        assert (answer(dodger, "cancel"), poll(stayer)) == (
            "cancelled" if how == "cancel" else "expired",
            "queued",
        )
        assert api.sql("SELECT queued_at FROM pvp_tickets WHERE account_id = $1", stayer.account) == waited
        wait = refused(ask(dodger, "join", queue="duel", request_id=key()), 409, "penalised")["retry_in"]
        assert penalty - 5 < wait <= penalty
        pass_time(api, penalty)


def test_a_cancel_that_loses_to_pairing_is_no_dodge(pair):
    first, second = pair
    assert (join(first), join(second), answer(first, "cancel"), poll(second)) == (
        "queued",
        "ready_check",
        "cancelled",
        "queued",
    )
    assert join(first, request_id=first.ticket["ticket"]) == "cancelled", "a late repeat queues nobody"
    old = first.ticket["ticket"]
    assert join(first) == "ready_check"
    assert ok(ask(first, "cancel", queue="duel", ticket=old))["status"] == "ready_check"


def test_a_cancel_racing_the_last_accept_ends_alike_for_both(api, serve):
    other_server = serve(GAME, url=api.database_url)
    for _ in range(8):
        first, second = checked(api.player(), other_server.player())
        answer(first, "accept")
        together(partial(answer, first, "cancel"), partial(answer, second, "accept"))
        assert (poll(first), poll(second)) in [("matched", "matched"), ("cancelled", "queued")]
        answer(second, "cancel")


def test_a_lease_runs_on_the_databases_clock(api, pair):
    gone, later = pair
    join(gone)
    api.clock.advance(days=1)
    pass_time(api, 599)
    assert poll(gone) == "queued"
    pass_time(api, 600)
    assert (join(later), poll(gone), join(gone)) == ("queued", "expired", "ready_check")


def test_a_player_in_two_queues_gets_one_match(api):
    for _ in range(6):
        api.sql("TRUNCATE pvp_tickets, pvp_seats")
        both, one, two = api.player(), api.player(), api.player()
        join(both), join(both, "other")
        statuses = together(partial(join, one), partial(join, two, "other"))
        assert sorted(statuses) == ["queued", "ready_check"]
        assert sorted([poll(both), poll(both, "other")]) == ["queued", "ready_check"]


def test_the_constraint_refuses_a_second_seat_that_the_search_did_not_see(api, pair, monkeypatch):
    first, second = matched(*pair)
    blind = """SELECT account_id, $3::float8, $4::float8, $5::timestamptz FROM pvp_tickets
        WHERE account_id <> $1 AND queue = $2"""
    monkeypatch.setattr("grantlane.features.pvp.queries.NEIGHBOURS", Query(blind))
    assert (join(first, "other"), join(api.player(), "other")) == ("queued", "queued")
    assert sorted(api.sql("SELECT account_id::text FROM pvp_seats")) == sorted(
        [(first.account,), (second.account,)]
    )


def test_a_banned_or_deleted_player_is_not_paired(api):
    banned, deleted = rated(api, 1450), rated(api, 1590)
    join(banned), join(deleted)
    ok(banned.ops("ban", {"reason": "rude"}))
    ok(deleted.ops("delete", {"confirm": deleted.account}))
    assert join(api.player()) == "queued"
    report = ok(api.ops("pvpq"))
    assert (report["queues"][0]["waiting"], len(report["tickets"])) == (1, 1)


def test_the_alarm_clears_up_after_players_who_vanish_and_then_rests(own_database_url, serve, monkeypatch):
    async def counted(call):
        sweeps.append(await sweep(call))
        return sweeps[-1]

    sweep, sweeps = upkeep.sweep, []
    monkeypatch.setattr(upkeep, "sweep", counted)
    api = serve("[pvp.duel]\nlease_seconds = 1.5\nready_seconds = 1", url=own_database_url)
    wait_for(lambda: sweeps == [None], "the first sweep")
    first, _ = checked(api.player(), api.player())
    answer(first, "accept")
    wait_for(lambda: len(sweeps) > 1 and sweeps[-1] is None, "the last deadline")
    assert api.sql("SELECT status, dodges FROM pvp_tickets ORDER BY dodges") == [
        ("expired", 0),
        ("expired", 1),
    ]
    assert api.sql("SELECT * FROM pvp_seats") == [] and len(sweeps) <= 6


def test_mistakes_are_named(api):
    refused(ask(api.player(), "join", queue="nope", request_id=key()), 404, "not_found")
    refused(ask(api.player(), "poll", queue="duel"), 404, "not_found")


def test_only_a_poll_shows_a_ready_check(pair):
    assert [join(player) for player in pair] == ["queued", "ready_check"]
    assert pair[0].get("/api/pvp")["queues"]["duel"]["ticket"]["status"] == "queued"
