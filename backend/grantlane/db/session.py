"""One request's use of the database. Every statement passes through here, and is counted."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import asyncpg
from asyncpg import Record

from grantlane.db.pool import Connection, Pool
from grantlane.db.query import Query
from grantlane.errors import Refusal

T = TypeVar("T")

# Keeps the event loop turning while a save's hundred thousand items are encoded.
_BATCH_ROWS = 1000

# Trying again later can help with these, and with no other database error.
_AWAY = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
    asyncpg.ReadOnlySQLTransactionError,
)


class Session:
    """Takes a connection at its first statement, and holds it until `release`."""

    __slots__ = ("_connection", "_pool", "_uncommitted", "trips", "written")

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._connection: Connection | None = None
        self._uncommitted: list[tuple[str, int, int]] | None = None
        self.trips = 0
        # Committed writes: the table, its rows, and the bytes sent for them.
        self.written: list[tuple[str, int, int]] = []

    @property
    def in_transaction(self) -> bool:
        return self._uncommitted is not None

    async def fetch(self, query: Query, *arguments: object) -> list[Record]:
        records = await self._trip((await self._connect()).fetch(query.sql, *arguments))
        if query.writes:
            self.charge(query.writes, len(records), weigh(arguments))
        return records

    async def one(self, query: Query, *arguments: object) -> Record | None:
        records = await self.fetch(query, *arguments)
        return records[0] if records else None

    async def value(self, query: Query, *arguments: object) -> Any:
        """The first column of the first record, or None."""
        records = await self.fetch(query, *arguments)
        return records[0][0] if records else None

    async def run(self, query: Query, *arguments: object) -> int:
        """Returns how many rows the statement wrote."""
        assert query.writes
        status = await self._trip((await self._connect()).execute(query.sql, *arguments))
        rows = int(status.rpartition(" ")[2])
        self.charge(query.writes, rows, weigh(arguments))
        return rows

    async def run_each(self, query: Query, rows: Sequence[Sequence[object]]) -> None:
        """For a statement that writes exactly one row each time."""
        assert query.writes
        for start in range(0, len(rows), _BATCH_ROWS):
            batch = rows[start : start + _BATCH_ROWS]
            await self._trip((await self._connect()).executemany(query.sql, batch))
            self.charge(query.writes, len(batch), weigh(batch))

    async def ping(self, seconds: float) -> None:
        try:
            async with asyncio.timeout(seconds):
                await self._command("SELECT 1")
        except TimeoutError as error:
            raise self._drop(error) from None

    def charge(self, table: str, rows: int, size: int) -> None:
        """A statement that writes several tables calls this itself."""
        if rows:
            (self.written if self._uncommitted is None else self._uncommitted).append((table, rows, size))

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        """Inside another, it joins that one."""
        if self.in_transaction:
            yield
            return
        # Stated, since reading after taking a lock is only sound if each statement has a new snapshot.
        await self._command("BEGIN ISOLATION LEVEL READ COMMITTED")
        self._uncommitted = []
        try:
            yield
            await self._command("COMMIT")
            self.written += self._uncommitted
        except Exception:
            if self._connection is not None:
                await self._command("ROLLBACK")
            raise
        finally:
            self._uncommitted = None

    def release(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            self._pool.release(connection)

    async def _command(self, sql: str) -> None:
        await self._trip((await self._connect()).execute(sql))

    async def _connect(self) -> Connection:
        if self._connection is None:
            assert not self.in_transaction, "a transaction does not outlive its connection"
            self._connection = await self._pool.acquire()
        return self._connection

    async def _trip(self, statement: Awaitable[T]) -> T:
        self.trips += 1
        try:
            result = await statement
        except Exception as error:
            if isinstance(error, _AWAY) or self._connection is None or self._connection.is_closed():
                raise self._drop(error) from None
            raise
        except BaseException:
            # Cancelled. The statement may still be running, and the next request must not wait behind it.
            self._discard()
            raise
        self._pool.found()
        return result

    def _drop(self, error: Exception) -> Refusal:
        self._discard()
        return self._pool.lost(error)

    def _discard(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            self._pool.release(connection, broken=True)


def weigh(value: object) -> int:
    """About how many bytes an argument is."""
    if isinstance(value, bytes | str):
        return len(value)
    if isinstance(value, list | tuple):
        return sum(map(weigh, value))
    return 0 if value is None else 8
