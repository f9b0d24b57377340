"""The fault probe's checks that no sabotage is sure to reach can fail too."""

import asyncio
from random import Random

import pytest

from tests.support.postgres import query
from tools.faults import audit, game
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
