"""A worker remembers the last save that it wrote. The database has the last word on it."""

from random import Random

import pytest

from grantlane.base.recent import Bounded, Lottery
from tests.core.facade.tables import assert_parts_equal_monolith, elsewhere, large_save, sql, trips
from tests.support.app import serving
from tests.support.client import compact, key, noise, ok, put, refused

RULES = '[save]\ngrow_only = ["/run/hp"]'


@pytest.fixture(scope="module")
def servers(database_url):
    with serving(database_url, RULES) as first, serving(database_url, RULES) as second:
        yield first, second


@pytest.fixture
def tabs(servers):
    """One tab, as two servers see it. Only the first remembers its save."""
    here = servers[0].player()
    ok(here.save(large_save()))
    return here, elsewhere(servers[1], here)


def with_hp(hp):
    return large_save() | {"run": {"hp": hp}}


# Three reach the database by the one statement, and the last by the lock.
writes = pytest.mark.parametrize(
    "write",
    [
        lambda tab, **fields: tab.save(with_hp(7), **fields),
        lambda tab, **fields: tab.patch(put("/world/zone20", noise("new", 3000)), **fields),
        lambda tab, **fields: tab.edit(large_save(), with_hp(7), **fields),
        lambda tab, **fields: tab.save(with_hp(7), force=True, **fields),
    ],
    ids=["whole", "patch", "edits", "forced"],
)


def test_the_memory_spares_the_read(tabs):
    here, there = tabs
    ok(here.patch(put("/run/hp", 2)))
    assert trips(here.patch(put("/run/hp", 3))) == 1
    assert trips(there.patch(put("/run/hp", 4), base_ver=here.ver)) == 2


@writes
def test_a_save_elsewhere_is_not_overwritten(tabs, write):
    here, there = tabs
    ok(there.patch(put("/world/zone20", noise("theirs", 3000))))
    theirs = there.text()

    assert refused(write(here), 409, "version_conflict")["current"]["ver"] == 2
    assert here.text() == theirs
    assert_parts_equal_monolith(here)
    assert here.flags().keys() == {"version_conflict"}


@writes
@pytest.mark.parametrize("why", ["open", "rollback", "reset"])
def test_an_epoch_that_was_retired_elsewhere_is_stale(tabs, write, why):
    here, there = tabs
    if why == "open":
        there.open()
    else:
        ok(there.ops(why, {"request_id": key()} | ({"id": 1} if why == "rollback" else {})))
    before = there.text()

    assert refused(write(here), 409, "stale_epoch")["why"] == why
    assert here.text() == before


@writes
def test_a_write_that_landed_elsewhere_is_replayed(tabs, write):
    here, there = tabs
    first = ok(write(there, write_id="w"))
    assert ok(write(here, write_id="w")) == first | {"replayed": True}
    assert here.get("/api/save")["ver"] == 2


def test_a_replay_is_not_answered_from_memory(tabs):
    here, there = tabs
    ok(here.save(with_hp(2), write_id="w"))
    ok(there.save(with_hp(3), base_ver=2))
    refused(here.save(with_hp(2), write_id="w", base_ver=1), 409, "version_conflict")


def test_a_newer_version_or_epoch_is_not_refused_from_memory(tabs):
    here, there = tabs
    ok(there.patch(put("/run/mp", 5)))
    ok(here.patch([{"op": "replace", "path": "/run/mp", "value": 6}], base_ver=there.ver))
    there.open()
    ok(here.patch(put("/run/hp", 2), epoch=there.epoch))

    assert here.text() == compact(large_save() | {"run": {"hp": 2, "mp": 6}})
    assert not here.flags()


@pytest.mark.parametrize("operations", [put("/run/hp", 0), [{"op": "remove", "path": "/nothing"}]])
def test_the_cause_of_a_refusal_is_not_taken_from_memory(tabs, operations):
    here, there = tabs
    there.open()
    refused(here.patch(operations), 409, "stale_epoch")


def test_a_refused_patch_leaves_nothing_in_memory(tabs):
    here, _ = tabs
    refused(here.patch([*put("/run/mp", 5), *put("/run/hp", 0)]), 409, "regression")
    ok(here.patch(put("/run/hp", 2)))
    assert here.text() == compact(with_hp(2))


def test_realms_and_accounts_are_remembered_apart(servers):
    first = servers[0].player()
    players = [first, servers[0].player(first.device, "second"), servers[0].player()]
    for number, each in enumerate(players):
        ok(each.save({"mine": number}))
    for number, each in enumerate(players):
        assert trips(each.patch(put("/more", 1))) == 1
        assert each.data() == {"mine": number, "more": 1}


def test_a_save_that_was_forgotten_is_read(serve):
    player = serve("", cache_mb=0).player()
    ok(player.save({"a": 1}))
    assert trips(player.patch(put("/b", 2))) == 2
    assert player.data() == {"a": 1, "b": 2}


def test_the_oldest_is_forgotten_first():
    recent = Bounded(30)
    for name in "abcad":
        recent.put(name, name.upper(), 10)
    assert [recent.get(name) for name in "abcd"] == ["A", None, "C", "D"]


def test_dropping_a_value_frees_its_room():
    recent = Bounded(20)
    recent.put("a", "A", 10)
    recent.put("b", "B", 10)
    recent.drop("b")
    recent.put("c", "C", 10)
    assert [recent.get(name) for name in "abc"] == ["A", None, "C"]


def test_a_value_larger_than_the_memory_is_not_kept_and_pushes_nothing_out():
    recent = Bounded(20)
    recent.put("b", "B", 20)
    recent.put("a", "A", 21)
    assert [recent.get("a"), recent.get("b")] == [None, "B"]


def test_of_a_few_too_many_who_come_in_turn_most_are_remembered():
    recent, found = Lottery(100), 0
    for name in list(range(120)) * 10:
        found += recent.get(name) is not None
        recent.put(name, name, 1)
    assert found > 600


def test_the_lottery_holds_what_it_has_not_said_is_gone_and_no_more_than_fits():
    rng, recent, held = Random(1), Lottery(50), {}
    for _ in range(2000):
        name, size = rng.randrange(20), rng.randrange(60)
        if size % 4:
            held[name] = size
            for gone, value in recent.put(name, size, size):
                assert held.pop(gone) == value
        else:
            recent.drop(name)
            held.pop(name, None)
        assert [recent.get(each) for each in range(20)] == [held.get(each) for each in range(20)]
        assert sum(held.values()) <= 50


def test_older_saves_are_kept_packed_and_some_are_let_go(serve):
    """Of a megabyte, a third holds two of these saves ready, and the rest about ten of them packed."""
    api = serve("", cache_mb=1)
    players = [api.player() for _ in range(16)]
    for each in players:
        ok(each.save(large_save()))
    newest_first = [trips(each.edit(large_save(), with_hp(2))) for each in reversed(players)]
    assert newest_first[:3] == [1, 1, 1] and newest_first.count(2) >= 3
    assert all(each.text() == compact(with_hp(2)) for each in players)


def test_a_save_that_is_too_large_to_pack_is_still_kept(serve):
    player = serve("", cache_mb=3).player()
    ok(player.save({"blob": noise(1, 1_200_000), "hp": 1}))
    assert trips(player.patch(put("/hp", 2))) == 1


def test_a_worker_that_is_behind_fetches_only_the_entries_that_it_lacks(tabs):
    here, there = tabs
    for hp in range(2, 5):
        ok(there.patch(put("/run/hp", hp)))
    sql(here, "UPDATE save_journal SET base = CASE WHEN base IS NOT NULL THEN 'unreadable'::bytea END")
    assert trips(here.edit(with_hp(4), with_hp(5), base_ver=there.ver)) == 2
    assert here.flags() == {}


@pytest.mark.parametrize("more_saves", [0, 1])
def test_entries_from_another_history_are_not_joined_to_the_memory(serve, more_saves):
    """As after a failover to a replica that had not caught up."""
    here = serve("").player()
    ok(here.save(large_save()))
    there = elsewhere(serve(""), here)
    [before] = sql(here, "SELECT checksum, saved_at FROM saves")
    ok(here.patch(put("/run/lost", True)))
    here.api.sql("DELETE FROM save_journal WHERE account_id = $1 AND ver = 2", here.account)
    here.api.sql(
        "UPDATE saves SET ver = 1, checksum = $2, saved_at = $3 WHERE account_id = $1", here.account, *before
    )
    sql(here, "UPDATE save_parts_mark SET ver = 1")
    for hp in range(2, 3 + more_saves):
        ok(there.patch(put("/run/hp", hp)))

    ok(here.patch(put("/run/mp", 1), base_ver=there.ver))
    assert here.data()["run"] == {"hp": 2 + more_saves, "mp": 1}
    assert here.flags() == {}
