"""Ratings, offers, tickets and the week."""

from datetime import UTC, datetime, timedelta
from functools import partial

import msgspec

from grantlane.features.arena.upkeep import JOB
from grantlane.features.combat import engine
from grantlane.rules import Fight
from tests.features.arena.steps import GAME, ask, attack, fighter, hidden, offer, visible
from tests.support.client import ok, refused, together

MONDAY = datetime(2030, 1, 14, tzinfo=UTC)
HIT = {"move": "attack"}


def finish(player, view):
    while not view["winner"]:
        view = ok(ask(player, "act", fight=view["fight"], number=view["actions"] + 1, action=HIT))
    return view


def test_an_attack_settles_the_visible_against_the_hidden_once(api):
    strong, weak = fighter(api, 500), fighter(api)
    answers = together(*[partial(attack, strong, weak, request_id="r", offer=offer(strong, weak))] * 4)
    view = ok(answers[0])
    assert [ok(each) for each in answers] == [view] * 4
    assert (view["winner"], view["rating"], view["rating_change"]) == ("attacker", 1662, 162)
    assert (visible(strong), hidden(strong), visible(weak), hidden(weak)) == (1662, 1500, 1500, 1338)
    assert strong.get("/api/arena")["tickets"] == 2

    [logged] = weak.get("/api/arena/log")["defences"]
    assert (logged["player"]["name"], logged["winner"], logged["rating_change"]) == (
        "Might 500",
        "attacker",
        None,
    )
    replay = weak.get("/api/arena/fight", fight=logged["fight"])["replay"]
    assert engine.run(msgspec.convert(replay, Fight)).events == view["events"]
    refused(api.player().request("GET", "/api/arena/fight", fight=logged["fight"]), 404, "not_found")


def test_no_player_route_shows_a_hidden_rating_or_an_open_fights_seed(api):
    attacker, defender = fighter(api), fighter(api)
    api.sql("UPDATE arena_defences SET rating = 7654321.5")
    begun = attack(attacker, defender, autoplay=False)
    [(seed,)] = api.sql("SELECT replay::json->>'seed' FROM arena_fights")
    paths = [path for path, methods in ok(api.http.get("/schema"))["paths"].items() if "get" in methods]
    said = begun.text + ask(defender, "enter").text
    for player in (attacker, defender):
        for path in paths:
            said += player.request("GET", path.replace("{name}", "arena"), fight=begun.json()["fight"]).text
    assert "arena_defences" in said and "76543" not in said and seed not in said


def test_a_fight_by_hand_counts_as_lost_until_it_is_won(api):
    player, defender = fighter(api, 50), fighter(api)
    view = ok(attack(player, defender, autoplay=False))
    assert (view["replay"], view["prompt"]["targets"], visible(player)) == (None, [0], 1338)
    assert (
        player.get("/api/arena")["open_fight"] == view["fight"]
        and not defender.get("/api/arena/log")["defences"]
    )
    act = partial(ask, player, "act", fight=view["fight"])
    refused(act(number=1, action={"move": "win"}), 400, "bad_request")
    refused(act(number=2, action=HIT), 400, "bad_request")
    first = ok(act(number=1, action=HIT))
    assert ok(act(number=1, action=HIT)) == first
    refused(act(number=1, action={"move": "ultimate"}), 422, "key_reused")
    ended = ok(act(number=2, action=None))
    assert ok(act(number=2, action=None)) == ended and ended["events"][:2] == first["events"][:2]
    assert player.get("/api/arena")["record"] == {"rating": 1662, "deviation": 290, "games": 1, "wins": 1}
    assert (hidden(defender), player.get("/api/boards/arena/me")["me"]["score"]) == (1338, "1662")


def test_an_abandoned_attack_is_a_loss(api):
    player, defender = fighter(api, 500), fighter(api)
    left, late = (ok(attack(player, defender, autoplay=False))["fight"] for _ in range(2))
    refused(ask(player, "act", fight=left, number=1, action=None), 409, "match_over")
    api.clock.advance(seconds=300)
    refused(ask(player, "act", fight=late, number=1, action=HIT), 409, "match_over")
    assert player.get("/api/arena/fight", fight=late)["abandoned"]
    assert [each["winner"] for each in defender.get("/api/arena/log")["defences"]] == ["defender"] * 2
    assert visible(player) < 1338 and hidden(defender) > 1662 and visible(defender) == 1500


def test_offers_cannot_be_redrawn_forged_or_kept(api):
    player, *others = [fighter(api) for _ in range(12)]
    offers = player.get("/api/arena")["opponents"]
    assert len(offers) == 5 and player.get("/api/arena")["opponents"] == offers
    unlisted = next(each for each in others if not offer(player, each))
    forged = unlisted.account.replace("-", "") + offers[0]["offer"][32:]
    refused(attack(player, None, offer=forged), 409, "offer_expired")
    refused(attack(others[0], None, offer=offers[0]["offer"]), 409, "offer_expired")
    ok(attack(player, None, offer=offers[0]["offer"]))
    refused(attack(player, None, offer=offers[1]["offer"]), 409, "offer_expired")


def test_opponents_come_from_a_band_and_a_tail_below_it(api):
    api.sql("""INSERT INTO arena_defences
        SELECT md5(n::text)::uuid, '{"units":[]}', now(), n, 60, 0.06, now() FROM generate_series(0, 3000, 5) n""")
    rating = dict(api.sql("SELECT account_id::text, rating FROM arena_defences"))
    for _ in range(5):
        tail, *band = sorted(
            rating[each["player"]["account_id"]] for each in api.player().get("/api/arena")["opponents"]
        )
        assert 780 <= tail <= 1220 and 1180 <= band[0] <= band[-1] <= 1820


def test_twice_a_day_and_tickets_that_return_up_to_the_cap(api):
    player, defender, other = fighter(api), fighter(api), fighter(api)
    for each in (defender, defender, other):
        ok(attack(player, each))
    assert refused(attack(player, other), 409, "not_ready")["ready_at"] == "2030-01-07T13:00:00Z"
    api.clock.advance(minutes=150)
    lobby = player.get("/api/arena")
    assert (lobby["tickets"], lobby["next_ticket_at"], offer(player, defender)) == (
        2,
        "2030-01-07T15:00:00Z",
        None,
    )
    api.clock.advance(days=1)
    assert player.get("/api/arena")["tickets"] == 3 and offer(player, defender)


def test_banned_and_deleted_players_are_not_attacked(api):
    player, banned, deleted = fighter(api), fighter(api), fighter(api)
    offers = [offer(player, each) for each in (banned, deleted)]
    ok(banned.ops("ban", {"reason": "rude"}))
    ok(deleted.ops("delete", {"confirm": deleted.account}))
    for each in offers:
        refused(attack(player, None, offer=each), 409, "offer_expired")
    assert (player.get("/api/arena")["opponents"], player.get("/api/arena")["tickets"]) == ([], 3)


def test_players_who_attack_each_other_at_once_on_two_servers(api, serve):
    servers = [api, serve(GAME, url=api.database_url)]
    players = [fighter(servers[number % 2], 100 * number) for number in range(4)]
    rounds = [
        partial(lambda one: [ok(attack(one, each)) for each in players if each is not one], one)
        for one in players
    ]
    together(*rounds, *(partial(ask, player, "enter") for player in players))
    assert [len(player.get("/api/arena/log")["defences"]) for player in players] == [3] * 4


def test_the_week_pays_by_the_rating_at_its_end_once_also_across_a_restore(api, site):
    winner, loser, idle = fighter(api, 60), fighter(api), fighter(api, 30)
    ok(attack(loser, winner))
    api.clock.now = MONDAY - timedelta(seconds=5)
    view = ok(attack(winner, loser, autoplay=False))
    api.clock.advance(seconds=30)
    assert finish(winner, view)["rating"] > 1600
    site.run_job(JOB)
    assert winner.wallet() == {}
    for each in (loser, idle):
        ok(attack(winner, each, autoplay=False))
    assert visible(winner) < 1600

    site.back_up()
    api.clock.advance(minutes=2)
    for _ in range(2):
        site.run_job(JOB)
        site.run_job(JOB)
        assert [each.wallet().get("gold") for each in (winner, loser, idle)] == [100, 5, None]
        before = hidden(loser), loser.get("/api/arena/log")["attacks"]
        site.lose_database()
        assert site.restore() == 0
        assert (hidden(loser), loser.get("/api/arena/log")["attacks"]) == before


def test_a_player_who_is_banned_when_the_week_is_paid_gets_nothing(api, site):
    player = fighter(api, 500)
    ok(attack(player, fighter(api)))
    ok(player.ops("ban", {"reason": "cheated"}))
    api.clock.now = MONDAY + timedelta(minutes=3)
    site.run_job(JOB)
    assert api.sql("SELECT FROM grants WHERE account_id = $1 AND source = 'arena'", player.account) == []


def test_leaving_the_arena_does_not_reset_a_hidden_rating(api):
    player, defender = fighter(api), fighter(api, 500)
    ok(attack(player, defender))
    for party in ([], [{"id": "hero"}]):
        ok(defender.save({"party": party}))
        ok(ask(defender, "enter"))
        assert bool(offer(player, defender)) == bool(party)
    assert hidden(defender) == 1662


def test_nobody_outside_the_band_is_offered_while_enough_are_inside(api):
    api.sql("""INSERT INTO arena_defences
        SELECT md5(n::text)::uuid, '{"units":[]}', now(), 1500 + n % 2 * 400, 60, 0.06, now()
        FROM generate_series(1, 10) n""")
    inside = {row[0] for row in api.sql("SELECT account_id::text FROM arena_defences WHERE rating = 1500")}
    for _ in range(5):
        assert {
            each["player"]["account_id"] for each in api.player().get("/api/arena")["opponents"]
        } == inside


def test_a_fight_whose_action_a_changed_engine_refuses_keeps_its_winner(api):
    player = fighter(api, 500)
    view = finish(player, ok(attack(player, fighter(api), autoplay=False)))
    api.sql("""UPDATE arena_fights SET replay = replace(replay, '"move":"attack"', '"move":"gone"')""")
    again = player.get("/api/arena/fight", fight=view["fight"])
    assert (again["winner"], again["events"]) == ("attacker", [])
