"""Keep one player's large save from stalling everybody else on the worker."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# Work on this much JSON takes about a millisecond. Below it, a thread would cost more than it spares.
HEAVY_BYTES = 256_000

# Each further thread is one more that the event loop waits behind for the interpreter's lock.
_threads = ThreadPoolExecutor(2, "grantlane-heavy")


async def offload(size: int, work: Callable[[], T]) -> T:
    """Do `work`, which handles about `size` bytes."""
    if size < HEAVY_BYTES:
        return work()
    return await asyncio.get_running_loop().run_in_executor(_threads, work)
