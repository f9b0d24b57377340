"""Each pool here has one place, so a place that leaks fails the next statement."""

import asyncio

import asyncpg
import pytest

from grantlane.base.db import pool as pools
from grantlane.base.db.pool import Pool
from grantlane.base.db.query import Query
from grantlane.base.db.session import Session
from grantlane.base.errors import Refusal
from grantlane.settings import Settings

BACKEND = Query("SELECT pg_backend_pid()")
DIE = Query("SELECT pg_terminate_backend(pg_backend_pid())")


@pytest.fixture
def run(database_url, monkeypatch):
    """Run `scenario(pool)`, then show that the pool still serves. Nobody waits for a place."""
    monkeypatch.setattr(pools, "_QUEUE_SECONDS", 0)

    async def checked(scenario):
        pool = Pool(Settings(database_url, "secret", "ops-key", pool_size=1))
        try:
            await scenario(pool)
            connection = await pool.acquire()
            assert await connection.fetchval("SELECT 1") == 1 and not connection.is_in_transaction()
            await unavailable(pool.acquire())
            pool.release(connection)
        finally:
            await pool.close()

    return lambda scenario: asyncio.run(checked(scenario))


async def unavailable(work):
    with pytest.raises(Refusal) as caught:
        await work
    assert caught.value.code == "unavailable"


async def backend(pool):
    session = Session(pool)
    try:
        return await session.value(BACKEND)
    finally:
        session.release()


async def started(work):
    """A task that has run as far as its first wait."""
    task = asyncio.create_task(work)
    turn = asyncio.Event()
    asyncio.get_running_loop().call_soon(turn.set)
    await turn.wait()
    return task


async def cancel(task):
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


def test_a_connection_is_used_again_and_a_second_release_frees_nothing(run):
    async def scenario(pool):
        session = Session(pool)
        first = await session.value(BACKEND)
        session.release()
        session.release()
        assert await backend(pool) == first

    run(scenario)


def test_a_waiter_gets_the_place_that_a_cancelled_one_left(run, monkeypatch):
    async def scenario(pool):
        held = await pool.acquire()
        with monkeypatch.context() as patched:
            patched.setattr(pools, "_QUEUE_SECONDS", 60)
            first, second = await started(pool.acquire()), await started(pool.acquire())
        pool.release(held)
        await cancel(first)
        assert await second is held
        pool.release(held)

    run(scenario)


def test_a_failed_connect_gives_its_place_back(run, monkeypatch):
    async def refuse(*_, **__):
        raise ConnectionRefusedError

    async def scenario(pool):
        with monkeypatch.context() as patched:
            patched.setattr(asyncpg, "connect", refuse)
            await unavailable(pool.acquire())

    run(scenario)


def test_a_cancelled_connect_gives_its_place_back(run, monkeypatch):
    async def scenario(pool):
        with monkeypatch.context() as patched:
            patched.setattr(asyncpg, "connect", lambda *_, **__: asyncio.Event().wait())
            await cancel(await started(pool.acquire()))

    run(scenario)


def test_an_idle_connection_that_closed_is_passed_over(run):
    async def scenario(pool):
        connection = await pool.acquire()
        pool.release(connection)
        connection.terminate()

    run(scenario)


def test_a_connection_left_in_a_transaction_is_closed(run):
    async def scenario(pool):
        connection = await pool.acquire()
        await connection.execute("BEGIN")
        pool.release(connection)
        await pool.close()
        assert connection.is_closed()

    run(scenario)


def test_a_connection_lost_in_a_transaction_is_unavailable_and_charges_nothing(run):
    async def write(session):
        async with session.transaction():
            session.charge("saves", 1, 100)
            await session.value(DIE)

    async def scenario(pool):
        session = Session(pool)
        await unavailable(write(session))
        assert not session.written and not session.in_transaction
        await session.value(BACKEND)
        session.release()

    run(scenario)


def test_a_failed_statement_rolls_back_and_keeps_the_connection(run):
    async def scenario(pool):
        first, session = await backend(pool), Session(pool)
        with pytest.raises(asyncpg.DivisionByZeroError):
            async with session.transaction():
                session.charge("saves", 1, 100)
                await session.value(Query("SELECT 1 / 0"))
        session.release()
        assert not session.written
        assert await backend(pool) == first

    run(scenario)


def test_a_transaction_that_is_cancelled_is_not_handed_on(run):
    async def scenario(pool):
        session, inside = Session(pool), asyncio.Event()

        async def write():
            async with session.transaction():
                inside.set()
                await asyncio.Event().wait()

        first = await backend(pool)
        task = asyncio.create_task(write())
        await inside.wait()
        await cancel(task)
        session.release()
        assert await backend(pool) != first

    run(scenario)


def test_a_ping_that_times_out_drops_its_connection(run):
    async def scenario(pool):
        first = await backend(pool)
        await unavailable(Session(pool).ping(0))
        assert await backend(pool) != first

    run(scenario)


def test_a_connection_whose_statement_was_cancelled_is_not_used_again(run):
    async def scenario(pool):
        session = Session(pool)
        first = await session.value(BACKEND)
        await cancel(await started(session.value(Query("SELECT pg_sleep(5)"))))
        session.release()
        assert await backend(pool) != first

    run(scenario)
