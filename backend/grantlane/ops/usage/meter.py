"""Totals by route and table. They gather in a worker's memory, and are stored once a period."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from grantlane.base.errors import Refusal
from grantlane.ops.usage import queries
from grantlane.platform import clockwatch
from grantlane.platform.call import Call

PERIOD = timedelta(minutes=1)
KEPT = timedelta(days=90)
# The `hour` of the totals since the database was made. Counters come from these, so they never fall.
EVER = datetime(1970, 1, 1, tzinfo=UTC)
# The `table` under which a route's requests are counted.
NO_TABLE = ""


class Total(Struct, gc=False):
    requests: int = 0
    refused: int = 0
    seconds: float = 0.0
    rows: int = 0
    bytes: int = 0

    def add(self, other: "Total") -> None:
        for name in self.__struct_fields__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


# By route and table.
Totals = defaultdict[tuple[str, str], Total]
Step = Literal["hour", "day"]


class Meter:
    def __init__(self) -> None:
        self._totals: Totals = defaultdict(Total)
        # When the oldest of them was counted.
        self._since: datetime | None = None

    def count(self, call: Call, route: str, seconds: float, *, refused: bool) -> None:
        self._since = self._since or call.now
        total = self._totals[route, NO_TABLE]
        total.requests += 1
        total.refused += refused
        total.seconds += seconds
        for table, rows, size in call.db.written:
            total = self._totals[route, table]
            total.rows += rows
            total.bytes += size

    def is_due(self, now: datetime) -> bool:
        return self._since is not None and abs(now - self._since) >= PERIOD

    async def store(self, call: Call) -> None:
        """While the database is away, the totals wait for the next period."""
        totals, since = self._totals, self._since
        if since is None:
            return
        self._totals, self._since = defaultdict(Total), None
        rows = [
            (hour, *key, *astuple(totals[key])) for hour in (EVER, _hour(since)) for key in sorted(totals)
        ]
        try:
            if not clockwatch.is_doubted(call):
                await call.db.run(queries.FORGET, EVER, call.now - KEPT)
            await call.db.run(queries.ADD, *map(list, zip(*rows, strict=True)))
        except Refusal:
            self._since = call.now
            _merge(self._totals, totals.items())

    async def since(self, call: Call, start: datetime) -> Totals:
        """From the start of that hour: what all workers have stored, and what this one has yet to."""
        totals = await stored(call, _hour(start), call.now + PERIOD)
        _merge(totals, self._totals.items())
        return totals

    async def series(self, call: Call, start: datetime, step: Step) -> dict[tuple[datetime, str], Total]:
        """The same, by the start of each UTC hour or day, and by route."""
        rows = await call.db.fetch(queries.SERIES, _hour(start), call.now + PERIOD, step)
        totals = defaultdict(Total, {(at, route): Total(*sums) for at, route, *sums in rows})
        hour = _hour(self._since or call.now)
        for (route, _), total in self._totals.items():
            totals[hour if step == "hour" else hour.replace(hour=0), route].add(total)
        return totals


async def stored(call: Call, first: datetime, last: datetime) -> Totals:
    rows = await call.db.fetch(queries.BETWEEN, first, last)
    return defaultdict(Total, {(route, table): Total(*sums) for route, table, *sums in rows})


def _merge(into: Totals, others: Iterable[tuple[tuple[str, str], Total]]) -> None:
    for key, total in others:
        into[key].add(total)


def _hour(time: datetime) -> datetime:
    return time.replace(minute=0, second=0, microsecond=0)
