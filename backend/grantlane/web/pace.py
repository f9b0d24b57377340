"""Take one caller's large bodies no faster than a good line brings them. Copying bytes is the event loop's work."""

import asyncio
from collections.abc import Hashable
from time import monotonic

BYTES_A_SECOND = 25_000_000


class Pace:
    def __init__(self) -> None:
        # Of each caller that waits: when all that it has sent so far will have been due.
        self._due_at: dict[Hashable, float] = {}

    async def keep(self, caller: Hashable, size: int) -> None:
        now = monotonic()
        due_at = self._due_at[caller] = max(self._due_at.get(caller, now), now) + size / BYTES_A_SECOND
        try:
            await asyncio.sleep(due_at - now)
        finally:
            if self._due_at.get(caller) == due_at:
                del self._due_at[caller]
