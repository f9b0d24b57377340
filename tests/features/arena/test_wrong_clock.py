"""The server runs 400 days ahead for a while, and is then set right."""

from grantlane.features.arena.upkeep import JOB
from tests.features.arena.steps import ask, attack, fighter, offer
from tests.support.client import ok, refused


def test_tickets_opponents_and_the_rating_heal(api):
    player, one, other = fighter(api, 500), fighter(api), fighter(api)
    api.clock.advance(days=400)
    ok(attack(player, one))
    ok(attack(player, one))
    left_open = ok(attack(player, other, autoplay=False))["fight"]
    api.clock.advance(days=-400)

    lobby = player.get("/api/arena")
    assert (lobby["tickets"], lobby["open_fight"]) == (3, None)
    refused(ask(player, "act", fight=left_open, number=1, action={"move": "attack"}), 409, "match_over")
    assert len(player.get("/api/arena/log")["attacks"]) == 3
    for _ in range(2):
        ok(attack(player, one))
    assert (offer(player, one), player.get("/api/arena")["tickets"]) == (None, 1)
    assert api.sql("SELECT at FROM ratings WHERE account_id = $1", player.account) == [(api.clock.now,)]


def test_the_daily_job_leaves_no_fight_or_week_in_the_future(api, site):
    player, other = fighter(api, 500), fighter(api)
    api.clock.advance(days=400)
    ok(attack(player, other))
    api.clock.advance(days=-400)
    latest = ok(attack(player, other))["fight"]
    site.run_job(JOB)
    assert player.get("/api/arena/log")["attacks"][0]["fight"] == latest
    assert api.sql("SELECT week FROM arena_weeks WHERE account_id = $1", player.account) == [("2030-01-07",)]


def test_a_clock_that_steps_back_gives_no_ticket_or_attack_twice(api):
    player, one, other = fighter(api, 500), fighter(api), fighter(api)
    for each in (one, one, other):
        ok(attack(player, each))
    for minutes in (-90, 90):
        api.clock.advance(minutes=minutes)
        assert (offer(player, one), player.get("/api/arena")["tickets"]) == (None, 0)
