"""A worker's one wake-up. It is set for the nearest deadline that the worker knows of, or not at all."""

import asyncio
import math
from contextlib import suppress
from time import monotonic


class Alarm:
    def __init__(self) -> None:
        self._at = math.inf
        self._moved = asyncio.Event()

    def set(self, seconds: float) -> None:
        if (at := monotonic() + seconds) < self._at:
            self._at = at
            self._moved.set()

    async def rung(self) -> None:
        while (left := self._at - monotonic()) > 0:
            self._moved.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(None if left == math.inf else left):
                    await self._moved.wait()
        self._at = math.inf
