"""Give up on a transfer that pauses or crawls. One timer serves a worker, since one for each body costs a save 3%."""

import asyncio
from collections.abc import Awaitable, Hashable
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

# A transfer may pause for this long, and may be this far behind the pace, which is that of a poor 2G link.
PAUSE_SECONDS = 60.0
BYTES_A_SECOND = 1000
_LOOK_SECONDS = 0.5


class Transfer:
    """A body or an answer. Times are by the monotonic clock."""

    __slots__ = ("due", "held", "owner", "started")

    def __init__(self, owner: Hashable, held: int = 0) -> None:
        self.owner, self.held, self.started = owner, held, monotonic()
        # When it must have moved more.
        self.due = self.started + PAUSE_SECONDS

    def moved(self, size: int) -> None:
        """Being ahead of the pace earns no more than one pause. Else a fast start would pay for hours of silence."""
        self.due = min(self.due + size / BYTES_A_SECOND, monotonic() + PAUSE_SECONDS)


class Deadlines:
    def __init__(self) -> None:
        self._waiting: dict[asyncio.Task[object], Transfer] = {}
        self._is_looking = False

    async def within(self, step: Awaitable[T], transfer: Transfer) -> T:
        """Raises TimeoutError."""
        task = asyncio.current_task()
        assert task is not None
        self._waiting[task] = transfer
        if not self._is_looking:
            self._look_soon()
        try:
            return await step
        except asyncio.CancelledError:
            if task not in self._waiting and not task.uncancel():
                raise TimeoutError from None
            raise
        finally:
            self._waiting.pop(task, None)

    def make_room(self, larger_than: int, owner: Hashable | None = None) -> None:
        """Give up on the largest transfer that has been under way for longer than a pause, of anyone's or of one's."""
        began_by = monotonic() - PAUSE_SECONDS
        slow = [
            each
            for each in self._waiting.values()
            if each.started < began_by and each.held > larger_than and owner in (None, each.owner)
        ]
        if slow:
            max(slow, key=lambda each: each.held).due = 0

    def _look_soon(self) -> None:
        self._is_looking = bool(self._waiting)
        if self._is_looking:
            asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._look)

    def _look(self) -> None:
        now = monotonic()
        for task in [task for task, transfer in self._waiting.items() if transfer.due < now]:
            del self._waiting[task]
            task.cancel()
        self._look_soon()
