"""Let each owner have only so much of something that all share. Its further requests wait behind its own."""

import asyncio
from collections.abc import Hashable

from msgspec import Struct


class _Line(Struct, gc=False):
    places: asyncio.Semaphore
    # Those who have a place, and those who wait for one.
    length: int = 0


class Turns:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._lines: dict[Hashable, _Line] = {}

    def owners(self) -> int:
        return len(self._lines)

    def taken_or_awaited(self, owner: Hashable) -> int:
        return self._lines[owner].length if owner in self._lines else 0

    async def take(self, owner: Hashable, seconds: float | None = None) -> None:
        """Raises TimeoutError."""
        if (line := self._lines.get(owner)) is None:
            line = self._lines[owner] = _Line(asyncio.Semaphore(self._at_once))
        line.length += 1
        try:
            if line.length <= self._at_once:
                await line.places.acquire()
            else:
                async with asyncio.timeout(seconds):
                    await line.places.acquire()
        except BaseException:
            self._leave(owner, line)
            raise

    def give_back(self, owner: Hashable) -> None:
        line = self._lines[owner]
        line.places.release()
        self._leave(owner, line)

    def _leave(self, owner: Hashable, line: _Line) -> None:
        line.length -= 1
        if not line.length:
            del self._lines[owner]
