"""Move one caller's large bodies or answers no faster than a good line. Copying bytes is the event loop's work."""

import asyncio
from collections.abc import Hashable
from time import monotonic

BYTES_A_SECOND = 25_000_000
# A timer cannot wait less.
_LEAST_SECONDS = 0.002


class Pace:
    def __init__(self) -> None:
        # When all that each caller has sent will have been due, oldest first.
        self._due_at: dict[Hashable, float] = {}

    async def keep(self, caller: Hashable, size: int) -> None:
        now, due = monotonic(), self._due_at
        while due and due[oldest := next(iter(due))] <= now:
            del due[oldest]
        due[caller] = max(due.pop(caller, now), now) + size / BYTES_A_SECOND
        if due[caller] - now >= _LEAST_SECONDS:
            await asyncio.sleep(due[caller] - now)
