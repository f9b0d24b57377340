"""The run's time. It moves the servers' clock and the database's, and leaves the machine's alone."""

import mmap
import struct
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from grantlane.clock import Clock
from tools.faults.database import connected

# Names the file that holds how many seconds the servers are ahead of the machine.
VARIABLE = "FAULTS_CLOCK"
# How far ahead a wrong clock is.
ERROR = timedelta(days=400)

_SECONDS = struct.Struct("q")
# So early in the day that no round meets a midnight of its own.
_MORNING = time(1, tzinfo=UTC)
# PostgreSQL takes these for its own functions, since their schema comes before `pg_catalog`.
_INSTALL = "CREATE SCHEMA shifted; ALTER DATABASE grantlane SET search_path = public, shifted, pg_catalog"
_SHIFT = """
    CREATE OR REPLACE FUNCTION shifted.{name}() RETURNS timestamptz LANGUAGE sql {kind}
    RETURN pg_catalog.{name}() + interval '{seconds} seconds';
"""
_FUNCTIONS = {"now": "STABLE", "statement_timestamp": "STABLE", "clock_timestamp": "VOLATILE"}


class Clocks:
    def __init__(self, file: Path, database_url: str) -> None:
        self.file = file
        self.is_wrong = False
        self._database_url = database_url
        self._ahead = timedelta()

    def now(self) -> datetime:
        """The right time, as the run has it."""
        return datetime.now(UTC) + self._ahead

    def servers_day(self) -> date:
        return (self.now() + ERROR * self.is_wrong).date()

    async def start(self) -> None:
        self.file.write_bytes(_SECONDS.pack(0))
        async with connected(self._database_url) as connection:
            await connection.execute(_INSTALL)
        await self.leap_to(monday_of(self.now().date()) + timedelta(days=8))

    async def leap_to(self, day: date) -> None:
        self._ahead = datetime.combine(day, _MORNING) - datetime.now(UTC)
        self._ahead -= timedelta(microseconds=self._ahead.microseconds)
        await self.correct()

    async def go_wrong(self, *, database_too: bool) -> None:
        self.is_wrong = True
        await self._set(self._ahead + ERROR, self._ahead + ERROR * database_too)

    async def correct(self) -> None:
        self.is_wrong = False
        await self._set(self._ahead, self._ahead)

    async def _set(self, servers: timedelta, database: timedelta) -> None:
        seconds = int(database.total_seconds())
        async with connected(self._database_url) as connection:
            await connection.execute(
                "".join(
                    _SHIFT.format(name=name, kind=kind, seconds=seconds) for name, kind in _FUNCTIONS.items()
                )
            )
            with self.file.open("r+b") as file:
                file.write(_SECONDS.pack(int(servers.total_seconds())))


def servers_clock(file: Path) -> Clock:
    with file.open("rb") as opened:
        shared = mmap.mmap(opened.fileno(), _SECONDS.size, access=mmap.ACCESS_READ)
    return lambda: datetime.now(UTC) + timedelta(seconds=_SECONDS.unpack(shared)[0])


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())
