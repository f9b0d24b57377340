"""Reads that are fetched ahead and writes that are queued mean what they would one by one."""

import asyncio
from uuid import uuid4

import asyncpg
import pytest

from grantlane.base.db import batch, placement
from grantlane.base.db.pool import Pool
from grantlane.base.db.query import Query
from grantlane.base.db.session import Session
from grantlane.core.facade.queries import LOCK_ACCOUNT
from grantlane.settings import Settings
from tests.support.client import ok
from tests.support.postgres import query
from tests.support.server import wait_for
from tools.audit import SHARED

SET = Query.insert(
    "wallets",
    "account_id, realm, currency, balance",
    "ON CONFLICT (account_id, realm, currency) DO UPDATE SET balance = excluded.balance",
)
GET = Query("SELECT balance FROM wallets WHERE account_id = $1 AND realm = 'main' AND currency = $2")
NAME = Query.insert("player_names", "account_id, name", "ON CONFLICT DO NOTHING")
GET_NAME = Query("SELECT name FROM player_names WHERE account_id = $1")


@pytest.fixture
def account():
    return uuid4()


@pytest.fixture
def holds(account):
    return lambda currency, balance: SET.bind(
        account_id=account, realm="main", currency=currency, balance=balance
    )


@pytest.fixture
def run(database_url):
    """Run `scenario(session)`, and return the session."""

    async def main(scenario):
        pool = Pool(Settings(database_url, "secret", "ops-key"))
        db = Session(pool)
        try:
            await scenario(db)
        finally:
            db.release()
            await pool.close()
        return db

    return lambda scenario: asyncio.run(main(scenario))


def test_parameters_are_bound_by_name():
    named = Query.named("SELECT $b::int, $a_b::int, $b::int")
    assert named.sql == "SELECT $1::int, $2::int, $1::int"
    assert named.bind(a_b=2, b=1).arguments == (1, 2)
    for arguments, names in [((), {"b": 1}), ((), {"b": 1, "a_b": 2, "c": 3}), ((1, 2), {})]:
        with pytest.raises(TypeError):
            named.bind(*arguments, **names)


def test_queued_writes_share_a_trip_and_each_is_charged_for_what_it_wrote(run, account, holds):
    async def scenario(db):
        for _ in range(2):
            async with db.transaction():
                db.queue(holds("gold", 1))
                db.queue(NAME.bind(account_id=account, name="Wisp"))

    db = run(scenario)
    assert db.trips == 2 * 3
    assert db.written == [("wallets", 1, 24), ("player_names", 1, 12), ("wallets", 1, 24)]


def test_writes_to_one_row_land_in_order_and_before_it_is_read(run, account, holds):
    async def scenario(db):
        async with db.transaction():
            db.queue(holds("gold", 1))
            db.queue(holds("gold", 2))
            assert await db.value(GET_NAME, account) is None and db.trips == 2
            assert await db.value(GET, account, "gold") == 2
            for write_directly in (db.run, lambda query, *row: db.run_each(query, [row])):
                db.queue(holds("gold", 3))
                await write_directly(SET, *holds("gold", 4).arguments)
                assert await db.value(GET, account, "gold") == 4

    run(scenario)


def test_any_number_can_be_queued_or_read_ahead(run, account, holds):
    numbers = range(2 * batch.MOST + 1)
    reads = [GET.bind(account, f"c{n}") for n in numbers]

    async def scenario(db):
        async with db.transaction():
            db.queue(*(holds(f"c{n}", n) for n in numbers))
            await db.read_ahead(*reads)
            assert [(await db.read(each))["balance"] for each in reads] == list(numbers)

    assert run(scenario).trips == 1 + 3 + 3 + 1


def test_a_missing_row_differs_from_a_row_of_nulls(run, account):
    async def scenario(db):
        reads = GET.bind(account, "gold"), GET_NAME.bind(account)
        async with db.transaction():
            db.queue(NAME.bind(account_id=account, name=None))
            await db.read_ahead(*reads)
            assert [await db.read(each) for each in reads] == [None, {"name": None}]

    run(scenario)


def test_a_row_read_ahead_does_not_outlive_a_write_or_its_transaction(run, account, holds, database_url):
    gold = GET.bind(account, "gold")

    async def scenario(db):
        async with db.transaction():
            await db.read_ahead(gold)
            db.queue(holds("gold", 1))
            assert (await db.read(gold))["balance"] == 1
            await db.read_ahead(gold)
            await db.run(SET, *holds("gold", 2).arguments)
            assert (await db.read(gold))["balance"] == 2
            await db.read_ahead(gold)
        query(database_url, SET.sql, *holds("gold", 3).arguments)
        assert (await db.read(gold))["balance"] == 3

    run(scenario)


def test_a_rollback_drops_what_was_queued(run, account, holds):
    async def scenario(db):
        with pytest.raises(KeyError):
            async with db.transaction():
                db.queue(holds("gold", 1))
                raise KeyError
        async with db.transaction():
            pass
        assert await db.value(GET, account, "gold") is None

    assert run(scenario).written == []


def test_a_lock_says_whether_its_row_is_there(run, account, database_url, player):
    [(known,)] = query(database_url, "SELECT $1::uuid", player.account)

    async def scenario(db):
        for key, expected in ((known, True), (account, False)):
            async with db.locking(LOCK_ACCOUNT, key) as outer, db.locking(LOCK_ACCOUNT, key) as inner:
                assert outer is inner is expected

    assert run(scenario).trips == 2 * 3


def test_a_lock_that_fails_is_rolled_back(run, account):
    async def scenario(db):
        with pytest.raises(asyncpg.DivisionByZeroError):
            async with db.locking(Query("SELECT $1::uuid, 1 / 0"), account):
                pass
        assert not db.in_transaction and await db.value(GET_NAME, account) is None

    run(scenario)


def test_a_battle_that_waited_for_the_lock_reads_what_its_holder_committed(serve, own_database_url):
    """Even where the database's own default is one snapshot for a whole transaction."""
    [(name,)] = query(own_database_url, "SELECT current_database()")
    query(own_database_url, f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'")
    player = serve(url=own_database_url).player()
    waiting = "SELECT FROM pg_stat_activity WHERE datname = $1 AND query LIKE 'BEGIN%FOR UPDATE' AND state = 'active'"

    async def scenario():
        holder = await asyncpg.connect(own_database_url)
        async with holder.transaction():
            await holder.execute(LOCK_ACCOUNT.sql, player.account)
            battle = asyncio.get_running_loop().run_in_executor(None, player.battle)
            wait_for(lambda: query(own_database_url, waiting, name), "the battle to wait")
            await holder.execute(SET.sql, player.account, "main", "gold", 5)
        await holder.close()
        ok(await battle)

    asyncio.run(scenario())
    assert player.wallet() == {"gold": 15}


def test_on_a_cluster_a_statement_is_about_one_account_or_about_none(account, holds):
    other = NAME.bind(account_id=uuid4(), name="Moth")
    shared = Query("SELECT series FROM revocations WHERE account_id = $1").bind(account)
    own = [holds("gold", 1), GET_NAME.bind(account)]
    assert placement.by_shard([own[0], shared, other, own[1]], frozenset(SHARED)) == [own, [shared], [other]]
