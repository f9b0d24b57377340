"""What a worker does for accounts between requests."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from grantlane.call import Call


@asynccontextmanager
async def running(new_call: Callable[[], Call]) -> AsyncIterator[None]:
    yield
