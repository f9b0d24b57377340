"""Give up on a transfer that pauses or crawls. One timer serves a worker, since one for each body costs a save 3%."""

import asyncio
from collections.abc import Awaitable
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

# A transfer may pause for this long, and may be this far behind the pace, which is that of a poor 2G link.
PAUSE_SECONDS = 60.0
BYTES_A_SECOND = 1000
_LOOK_SECONDS = 0.5


def deadline(started: float, now: float, moved: int) -> float:
    """When a transfer that has moved this many bytes must have moved another."""
    return min(now, started + moved / BYTES_A_SECOND) + PAUSE_SECONDS


class Deadlines:
    def __init__(self) -> None:
        # For each task that waits: when its transfer started, when this wait did, and the bytes so far.
        self._waiting: dict[asyncio.Task[object], tuple[float, float, int]] = {}
        self._is_looking = False

    async def within(self, step: Awaitable[T], started: float, moved: int) -> T:
        """`started` is by the monotonic clock. Raises TimeoutError."""
        task = asyncio.current_task()
        assert task is not None
        self._waiting[task] = started, monotonic(), moved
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

    def _look_soon(self) -> None:
        self._is_looking = bool(self._waiting)
        if self._is_looking:
            asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._look)

    def _look(self) -> None:
        now = monotonic()
        for task in [task for task, wait in self._waiting.items() if deadline(*wait) < now]:
            del self._waiting[task]
            task.cancel()
        self._look_soon()
