"""The fault probe's checks that no sabotage is sure to reach can fail too."""

import asyncio
from random import Random

import pytest

from tests.support.postgres import query
from tools.faults import audit, books, game, journal
from tools.faults.network import Network
from tools.faults.records import Records, Write
from tools.faults.tables import check_tables
from tools.faults.verdict import Invariant, Verdict
from tools.faults.wire import Reply, encode_request
from tools.probes import saves
from tools.probes.api import Api
from tools.probes.player import Player

SWORD = {"uid": "sword", "grade": "rare"}
DROP = {
    "seq": 1,
    "gid": "drop:a",
    "source": "battle",
    "items": [SWORD],
    "removes": [],
    "currency": {"gold": 10},
    "extra": {},
}


@pytest.fixture
def records():
    return Records("player", Verdict(), grants={1: DROP}, asked={"drop:a": {}})


def write(name, parent=None, applied=(), **claims):
    return Write(name, parent, 0, 0, applied, claims)


def broken(records):
    return set(records.verdict.breaches)


def test_an_acknowledged_save_that_was_overwritten(records):
    records.writes = {"a": write("a"), "b": write("b", "a"), "c": write("c", "a")}
    records.saved("b", 2)
    audit.check_saves(records, records.lineage("b"))
    assert broken(records) == set()
    audit.check_saves(records, records.lineage("c"))
    assert broken(records) == {Invariant.SAVES}


@pytest.mark.parametrize(
    ("seen", "holds"),
    [
        ({1: {11}, 2: {22}}, True),
        ({2: {22}}, False),
        ({1: {22}, 2: {22}}, False),
        ({1: {11, 12}, 2: {22}}, False),
        ({1: {11, None}, 2: {22}}, False),
        ({1: {11}, 2: {22}, 3: {33}}, False),
    ],
)
def test_the_journal_has_each_accepted_text_and_no_other(records, seen, holds):
    records.journal = seen
    journal.check_journal(records, [Write("a", None, 0, 11, (), {}), Write("b", "a", 1, 22, (), {})])
    assert broken(records) == (set() if holds else {Invariant.JOURNAL})


@pytest.mark.parametrize(
    ("bag", "pending", "claims", "holds"),
    [
        ([SWORD], [], {}, True),
        ([], [DROP], {}, True),
        ([], [], {"sword": "sell"}, True),
        ([], [], {}, False),
        ([SWORD], [DROP], {}, False),
        ([SWORD, SWORD], [], {}, False),
        ([], [DROP], {"sword": "sell"}, False),
    ],
)
def test_an_item_is_held_once_or_pending(records, bag, pending, claims, holds):
    audit.check_items(records, [write("a", **claims)], {"bag": bag, "party": []}, pending)
    assert broken(records) == (set() if holds else {Invariant.ITEMS})


@pytest.mark.parametrize("times", [0, 1, 2])
def test_a_claim_pays_once(records, times):
    gold = 10 + times * game.price(SWORD, "sell")["gold"]
    audit.check_money(records, [write("a", sword="sell")], {"gold": gold})
    assert broken(records) == (set() if times == 1 else {Invariant.REWARDS})


def test_a_gid_that_was_minted_twice(records):
    records.granted(DROP | {"seq": 2})
    audit.check_rewards(records, [write("a", applied=(1, 2))], {"potions": 0})
    assert broken(records) == {Invariant.REWARDS}


def grant(seq, gid, *items, **fields):
    return (
        DROP
        | {"seq": seq, "gid": gid, "source": gid.partition(":")[0], "items": list(items), "currency": {}}
        | fields
    )


@pytest.mark.parametrize("creatures", [0, 1, 2])
def test_an_egg_gives_one_creature(records, creatures):
    records.granted(grant(2, "hatch:egg", *[{"lane": "creature"}] * creatures, removes=["egg"]))
    books.check_eggs(records, [])
    assert broken(records) == (set() if creatures == 1 else {Invariant.EGGS})


@pytest.mark.parametrize(("waits", "collected"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_a_breeding_gives_one_egg(records, waits, collected):
    records.asked["breed:b"], records.breedings = {}, {"b"}
    if collected:
        records.granted(grant(2, "breed:b", {"lane": "egg"}))
    books.check_eggs(records, ["b"] * waits)
    assert broken(records) == (set() if waits != collected else {Invariant.EGGS})


@pytest.mark.parametrize("times", [0, 1, 2])
@pytest.mark.parametrize(
    ("source", "invariant"),
    [("shop", Invariant.PURCHASES), ("payment", Invariant.PAYMENTS), ("refund", Invariant.PAYMENTS)],
)
def test_money_moves_once(records, source, invariant, times):
    records.granted(grant(2, "payment:p", currency={"gems": 80}))
    records.granted(grant(3, "shop:s"))
    records.orders["shop:s"], records.refunds["payment:p"] = ("gilded-egg", 1), {"taken": {"gems": 30}}
    moved = [
        ("payment", "payment:p", "gems", 80),
        ("shop", "shop:s", "gems", -50),
        ("refund", "payment:p", "gems", -30),
    ]
    ledger = [
        books.Movement(*each)._asdict() for each in moved for _ in range(times if each[0] == source else 1)
    ]
    books.check_ledger(records, ledger)
    assert broken(records) == (set() if times == 1 else {invariant})


@pytest.mark.parametrize("is_held", [False, True])
@pytest.mark.parametrize("how", ["revoked", "expired"])
def test_a_closed_item_stays_out_of_the_save(records, how, is_held):
    if how == "revoked":
        records.revokes["r"] = {"seq": 1, "killed": ["sword"], "taken": {}}
    else:
        records.grants[1] = DROP | {"expires_at": "2030-01-01T00:00:00Z"}
    books.check_closed(records, [write("a")], {"bag": [SWORD] * is_held, "party": []})
    assert broken(records) == ({Invariant.CLOSED} if is_held else set())


@pytest.mark.parametrize(
    ("damage", "invariant"),
    [
        ("UPDATE wallets SET balance = balance + 1", Invariant.LEDGER),
        ("DELETE FROM ledger", Invariant.LEDGER),
        ("UPDATE save_parts_mark SET ver = ver - 1", Invariant.PARTS),
        ("UPDATE save_parts SET frame = ''", Invariant.PARTS),
    ],
)
def test_damage_to_the_tables(tower, database_url, records, damage, invariant):
    player = Player(Api(tower.http, tower.ops_key))
    player.open()
    player.save(saves.small()).ok()
    player.battle().ok()
    records.account_id = player.account
    asyncio.run(check_tables(database_url, [records]))
    assert broken(records) == set()
    query(database_url, f"{damage} WHERE account_id = $1", player.account)
    asyncio.run(check_tables(database_url, [records]))
    assert broken(records) == {invariant}


def test_a_500_counts_even_when_the_retry_succeeds(records):
    replies = [Reply(500, b'{"code":"internal"}'), Reply(200, b"{}")]

    class Scripted:
        async def exchange(self, request):
            return replies.pop(0)

    async def ask():
        network = Network([Scripted(), Scripted()], records.verdict)
        await network.calm()
        return await network.request(Random(1), encode_request("GET", "/api/save"))

    assert asyncio.run(ask()).status == 200
    assert broken(records) == {Invariant.ANSWERS}
