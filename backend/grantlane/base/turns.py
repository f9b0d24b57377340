"""Let each owner have only so much of something that all share. Its further requests wait behind its own."""

import asyncio
from collections import deque
from collections.abc import Hashable


class Turns:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._taken: dict[Hashable, int] = {}
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}

    def owners(self) -> int:
        return len(self._taken)

    def taken_or_awaited(self, owner: Hashable) -> int:
        return self._taken.get(owner, 0) + len(self._waiting.get(owner, ()))

    def take_if_free(self, owner: Hashable) -> bool:
        taken = self._taken.get(owner, 0)
        if taken < self._at_once:
            self._taken[owner] = taken + 1
        return taken < self._at_once

    async def take(self, owner: Hashable, seconds: float | None = None) -> None:
        """Raises TimeoutError."""
        if self.take_if_free(owner):
            return
        line = self._waiting.setdefault(owner, deque())
        line.append(turn := asyncio.get_running_loop().create_future())
        try:
            async with asyncio.timeout(seconds):
                await turn
        except BaseException:
            if not turn.cancelled():  # it came just too late
                self.give_back(owner)
            elif turn in line:
                line.remove(turn)
            raise

    def give_back(self, owner: Hashable) -> None:
        """The turn goes straight to the first who waits, if any does."""
        if self._waiting and (line := self._waiting.get(owner)) is not None:
            while line:
                if not (turn := line.popleft()).cancelled():
                    return turn.set_result(None)
            del self._waiting[owner]
        if taken := self._taken.pop(owner) - 1:
            self._taken[owner] = taken
        return None
