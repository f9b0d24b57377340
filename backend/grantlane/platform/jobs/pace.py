"""What a pass may cost: it counts what its visits write, and waits when that is too much."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from time import monotonic

from grantlane.platform.call import Call
from grantlane.platform.jobs import queries
from grantlane.platform.web.limits import Buckets


@dataclass(frozen=True)
class Pace:
    # For each job, which may spend a minute's worth at once.
    rows_per_minute: int = 120_000
    bytes_per_minute: int = 200_000_000
    # Longer than an object store's client takes to give up, so that an outage is not taken for a hang.
    visit_seconds: float = 300
    finish_seconds: float = 3600
    page: int = 100
    # Seconds of rest for each second of work.
    rest: float = 0
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep


class Spending:
    def __init__(self, job: str, pace: Pace) -> None:
        self._job = job
        self._row_budget = Buckets(pace.rows_per_minute / 60, pace.rows_per_minute)
        self._byte_budget = Buckets(pace.bytes_per_minute / 60, pace.bytes_per_minute)
        self._rows: Counter[str] = Counter()
        self._bytes: Counter[str] = Counter()

    def count(self, call: Call) -> None:
        for table, rows, size in call.db.written:
            self._rows[table] += rows
            self._bytes[table] += size
            self._row_budget.spend(self._job, monotonic(), rows, debt_seconds=60)
            self._byte_budget.spend(self._job, monotonic(), size, debt_seconds=60)

    def wait(self) -> int:
        """The seconds until the budget allows another visit."""
        return max(each.wait(self._job, monotonic()) for each in (self._row_budget, self._byte_budget))

    async def store(self, call: Call) -> None:
        """Add what was counted to the usage totals."""
        if tables := sorted(self._rows):
            rows, sizes = (
                [self._rows.pop(each) for each in tables],
                [self._bytes.pop(each) for each in tables],
            )
            await call.db.run(queries.COUNT_USAGE, self._job, call.now, tables, rows, sizes)
