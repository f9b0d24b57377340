"""Run the passes that are due."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

from grantlane.call import Call
from grantlane.jobs.model import Job


@asynccontextmanager
async def running(jobs: Sequence[Job], new_call: Callable[[], Call]) -> AsyncIterator[None]:
    yield
