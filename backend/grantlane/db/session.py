"""The pool, and one request's use of it. Every statement passes through here, and is counted."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import asyncpg
from asyncpg import Record

from grantlane.db.query import Query
from grantlane.errors import Refusal
from grantlane.settings import Settings

if TYPE_CHECKING:
    Connection = asyncpg.pool.PoolConnectionProxy[Record]

T = TypeVar("T")
log = logging.getLogger("grantlane")

_CONNECT_SECONDS = 5
# For a free connection. A client that has waited this long is better off retrying.
_QUEUE_SECONDS = 10
# The slowest honest statement, which stores the largest save, takes a few seconds.
_STATEMENT_SECONDS = 60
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


class Database:
    """Connects on first use, so a worker starts, and comes back, whether or not PostgreSQL is there."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pool: asyncpg.Pool[Record] | None = None
        self._away = False

    async def open(self) -> None:
        self._pool = await asyncpg.create_pool(
            self._settings.database_url,
            min_size=0,
            max_size=self._settings.pool_size,
            timeout=_CONNECT_SECONDS,
            command_timeout=_STATEMENT_SECONDS,
            statement_cache_size=0 if self._settings.pgbouncer else 256,
            max_cached_statement_lifetime=0,
            reset=_leave_as_is,
        )

    async def close(self) -> None:
        self.pool.terminate()

    @property
    def pool(self) -> "asyncpg.Pool[Record]":
        assert self._pool is not None, "the app has not started"
        return self._pool

    def lost(self, error: Exception) -> Refusal:
        if not self._away:
            # The class alone: a connection error's text can quote the URL.
            log.warning("The database is away (%s)", type(error).__name__)
        self._away = True
        return Refusal("unavailable", "the database is away; send the same request again", retry_after=1)

    def found(self) -> None:
        if self._away:
            log.info("The database is back")
        self._away = False


async def _leave_as_is(_: object) -> None:
    """No statement changes a session's state, so the pool's reset would be a wasted round trip."""


class Session:
    """Takes a connection at its first statement, and holds it until `release`."""

    __slots__ = ("_connection", "_database", "_uncommitted", "trips", "written")

    def __init__(self, database: Database) -> None:
        self._database = database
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

    async def release(self) -> None:
        """The pool rolls back whatever a cancelled request left open."""
        connection, self._connection = self._connection, None
        if connection is not None:
            try:
                await self._database.pool.release(connection)
            except (*_AWAY, asyncpg.InterfaceError) as error:
                self._database.lost(error)

    async def _command(self, sql: str) -> None:
        await self._trip((await self._connect()).execute(sql))

    async def _connect(self) -> "Connection":
        if self._connection is None:
            assert not self.in_transaction, "a transaction does not outlive its connection"
            try:
                async with asyncio.timeout(_QUEUE_SECONDS):
                    self._connection = await self._database.pool.acquire()
            except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
                raise self._database.lost(error) from None
        elif self._is_closed():
            raise self._drop(ConnectionResetError())
        return self._connection

    async def _trip(self, statement: Awaitable[T]) -> T:
        self.trips += 1
        try:
            result = await statement
        except Exception as error:
            if isinstance(error, _AWAY) or self._is_closed():
                raise self._drop(error) from None
            raise
        self._database.found()
        return result

    def _is_closed(self) -> bool:
        try:
            return self._connection is None or self._connection.is_closed()
        except asyncpg.InterfaceError:  # the pool takes a dead connection back by itself
            return True

    def _drop(self, error: Exception) -> Refusal:
        if self._connection is not None and not self._is_closed():
            self._connection.terminate()
        self._connection = None
        return self._database.lost(error)


def weigh(value: object) -> int:
    """About how many bytes an argument is."""
    if isinstance(value, bytes | str):
        return len(value)
    if isinstance(value, list | tuple):
        return sum(map(weigh, value))
    return 0 if value is None else 8
