"""Keep one player's large save from stalling everybody else on the worker."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from time import thread_time
from typing import TypeVar

from msgspec import Struct

from grantlane.base.errors import Refusal
from grantlane.base.turns import Turns

T = TypeVar("T")

# Work on this much JSON takes about a millisecond. Below it, a thread would cost more than it spares.
HEAVY_BYTES = 256_000
# Below this, timing the work would cost a noticeable share of it.
_TIMED_BYTES = 32_000
# Each piece of work that waits holds a save in memory.
MOST_OWNERS = 64
MOST_EACH = 8
# Work that is refused is charged as if it had only copied its bytes, which fetching them did.
_SECONDS_A_BYTE = 2e-9

# Each further thread is one more that the event loop waits behind for the interpreter's lock.
_threads = ThreadPoolExecutor(2, "grantlane-heavy")


class Effort(Struct, gc=False):
    """The work of one request. An owner has one thread at most, so owners take turns however much each sends."""

    # The worker's, with one turn for each owner.
    turns: Turns
    owner: Hashable
    # Of CPU.
    seconds: float = 0.0

    def timed(self, work: Callable[[], T]) -> T:
        started = thread_time()
        try:
            return work()
        finally:
            self.seconds += thread_time() - started

    async def in_turn(self, size: int, work: Callable[[], T]) -> T:
        ahead = self.turns.taken_or_awaited(self.owner)
        if ahead >= MOST_EACH or (not ahead and self.turns.owners() >= MOST_OWNERS):
            self.seconds += size * _SECONDS_A_BYTE
            raise Refusal(
                "unavailable", "too many large saves are waiting; send the same request again", retry_after=2
            )
        await self.turns.take(self.owner)
        try:
            return await asyncio.get_running_loop().run_in_executor(_threads, self.timed, work)
        finally:
            self.turns.give_back(self.owner)


# Jobs have none. They do one thing at a time, and are never refused.
effort: ContextVar[Effort | None] = ContextVar("effort", default=None)


async def offload(size: int, work: Callable[[], T]) -> T:
    """Do `work`, which handles about `size` bytes. In a request, it raises `unavailable` if too much is waiting."""
    if size < _TIMED_BYTES:
        return work()
    own = effort.get()
    if size < HEAVY_BYTES:
        return own.timed(work) if own else work()
    if own:
        return await own.in_turn(size, work)
    return await asyncio.get_running_loop().run_in_executor(_threads, work)
