"""Hand out a round's operations, and make each event happen at its point among them."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple


class Event(NamedTuple):
    # How many operations have begun by then.
    point: int
    happen: Callable[[], Awaitable[None]]
    # Else it happens between operations, with none under way.
    under_traffic: bool = False


class Schedule:
    """Operations wait at an event's point until the last event is over, so that every kill meets traffic."""

    def __init__(self, operations: int, events: Iterable[Event]) -> None:
        self._operations = operations
        self._events = deque(sorted(events, key=lambda event: event.point))
        self._begun = self._ended = 0
        self._open, self._due, self._idle = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._idle.set()
        self._look()

    async def begin_operation(self) -> bool:
        """False once they are all handed out."""
        while not self._open.is_set():
            await self._open.wait()
        if self._begun == self._operations:
            return False
        self._begun += 1
        self._idle.clear()
        self._look()
        return True

    def end_operation(self) -> None:
        self._ended += 1
        if self._ended == self._begun:
            self._idle.set()

    async def direct(self) -> None:
        while self._events:
            await self._due.wait()
            event = self._events[0]
            if event.under_traffic:
                self._pass()
                await event.happen()
            else:
                await self._idle.wait()
                await event.happen()
                self._pass()

    def _pass(self) -> None:
        self._events.popleft()
        self._look()

    def _look(self) -> None:
        if self._events and self._begun >= self._events[0].point:
            self._open.clear()
            self._due.set()
        else:
            self._due.clear()
            self._open.set()
