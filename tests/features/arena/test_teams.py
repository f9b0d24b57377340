"""From a stored save to a team, and the encounters that the server fights."""

import pytest

from grantlane.features.arena.upkeep import JOB
from tests.features.arena.steps import GAME, ask, attack, fighter
from tests.support.client import ok, put, refused

BASE = {"health": 200, "attack": 10, "defence": 0, "speed": 10}
OWN_ENGINE = """
from grantlane.rules import Bout, IllegalAction

def run_fight(fight):
    if fight.autoplay:
        return Bout([{"rolled": fight.seed[0]}], "attacker") if fight.attacker.tactics else Bout([], None)
    if not fight.actions:
        return Bout([], None, {"say": "please"})
    if fight.actions[0] != {"say": "please"}:
        raise IllegalAction("manners")
    return Bout([{"said": "please"}], "attacker")
"""


def units(player):
    return (ok(ask(player, "enter"))["defence"] or {}).get("units")


def test_only_items_that_the_server_holds_live_count_and_by_its_own_record(api):
    player = api.player()
    owl, rat, club, vest, sold = player.gift(
        "snow-owl", "cellar-rat", "oak-club", "chain-shirt", "iron-sword"
    )["items"]
    ack = {"grantAck": {"through": 1}}
    ok(player.save({"bag": [owl, rat, club, vest], **ack}, consume=[{"uid": sold["uid"], "reason": "sell"}]))
    boosted = club | {"id": "winters-edge", "attrs": {"power": 9999}}
    party = [
        {"uid": "forged", "id": "spire-drake"},
        vest,
        None,
        {"id": "hero", "weapon": sold, "level": 1e308},
        owl | {"weapon": boosted, "level": "2.9"},
        owl,
        {"id": "<b>", "weapon": club, "level": -4},
        rat,
    ]
    ok(player.save({"party": party, "might": 3, **ack}))
    assert units(player) == [
        {"id": "hero", "gear": [], "stats": BASE | {"attack": 13, "speed": 20}},
        {"id": "snow-owl", "gear": ["oak-club"], "stats": BASE | {"health": 244, "attack": 35, "speed": 14}},
        {"id": None, "gear": [], "stats": BASE | {"attack": 13}},
    ]


def test_under_mirror_authority_the_save_names_its_items(api, serve):
    player = serve(
        GAME.replace('authority = "server"', 'authority = "mirror"'), url=api.database_url
    ).player()
    ok(player.save({"party": [{"uid": 1, "id": "snow-owl", "attrs": {"power": 9999}}]}))
    assert units(player)[0]["stats"]["attack"] == 27


@pytest.mark.parametrize(
    "tactics", [b"7", b'{"a":"\\ud800"}', b'{"a":1e999}', b'{"a":"%b"}' % (b"x" * 2000)], ids=range(4)
)
def test_unusable_tactics_are_the_defaults(api, tactics):
    player = api.player()
    ok(player.save(b'{"party":[{"uid":"\\u0000","id":"\\ud800"}],"tactics":%b}' % tactics))
    assert ok(ask(player, "enter"))["defence"]["tactics"] == {}


def test_the_daily_job_snapshots_only_what_changed(api, site):
    same, changed, emptied = [fighter(api, enters=False) for _ in range(3)]
    api.player()
    site.run_job(JOB)
    rows = "SELECT account_id::text, xmin::text FROM arena_defences WHERE team IS NOT NULL"
    before = dict(api.sql(rows))
    ok(same.patch(put("/gold", 1)))
    ok(changed.patch(put("/tactics", {"ultimate": 1})))
    ok(emptied.patch(put("/party", [])))
    site.run_job(JOB)
    after = dict(api.sql(rows))
    assert len(before) == 3 and after.keys() == {same.account, changed.account}
    assert [after[each.account] == before[each.account] for each in (same, changed)] == [True, False]
    refused(attack(emptied, same), 409, "no_team")


def test_an_encounter_that_the_server_resolves_ignores_won(api):
    weak, strong = fighter(api), fighter(api, 500)
    lost = ok(weak.battle("rats", won=True, event_id="e"))
    assert (lost["credited"], lost["reason"], lost["grant"], lost["events"][-1]["health"]) == (
        False,
        "lost",
        None,
        0,
    )
    won = ok(strong.battle("rats", won=False, event_id="e"))
    assert won["credited"] and won["replay"]["seed"] != lost["replay"]["seed"]
    for player, first in ((weak, lost), (strong, won)):
        assert ok(player.battle("rats", event_id="e")) == first | {"replayed": True}
    assert [ok(weak.battle("rats"))["reason"] for _ in range(3)] == ["lost", "lost", "rate_cap"], (
        "a try is paid for"
    )
    assert (weak.wallet(), strong.wallet()) == ({}, {"gold": 1})
    refused(api.player().battle("rats"), 409, "no_team")


def test_a_games_own_engine(api, serve):
    own = serve(GAME, url=api.database_url, files={"rules.py": OWN_ENGINE})
    player, defender = fighter(own), fighter(own)
    refused(attack(player, defender), 409, "rule_failed")
    assert player.get("/api/arena")["tickets"] == 3 and "rule_failed" in player.flags()
    begun = ok(attack(player, defender, autoplay=False))
    assert (
        "manners"
        in refused(ask(player, "act", fight=begun["fight"], number=1, action={}), 400, "bad_request")[
            "detail"
        ]
    )
    assert (
        ok(ask(player, "act", fight=begun["fight"], number=1, action=begun["prompt"]))["winner"] == "attacker"
    )
    assert ok(fighter(own, tactics={"a": 1}).battle("rats"))["credited"]
