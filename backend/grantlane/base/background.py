"""Work that a worker does beside its requests."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager

# Long enough for a task that heard the first time to tidy up, and within a stopping worker's grace.
_AGAIN_SECONDS = 3.0


@asynccontextmanager
async def in_background(
    *works: Coroutine[object, object, None], again_seconds: float = _AGAIN_SECONDS
) -> AsyncIterator[None]:
    """They run while the block does, and have ended once it has."""
    tasks = set(map(asyncio.create_task, works))
    try:
        yield
    finally:
        # A cancel can get lost: Python 3.11's `wait_for`, which libraries use, drops one that meets its result.
        while tasks:
            for task in tasks:
                task.cancel()
            _, tasks = await asyncio.wait(tasks, timeout=again_seconds)


def is_stopping() -> bool:
    """Whether this task has been cancelled, even if the error has been lost or caught."""
    task = asyncio.current_task()
    return task is not None and task.cancelling() > 0
