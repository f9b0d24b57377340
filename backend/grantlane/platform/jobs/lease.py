"""The right to work on a job: a row with an expiry, since a session's lock would not survive PgBouncer."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID, uuid4

from msgspec.structs import astuple

from grantlane.base.background import is_stopping
from grantlane.base.errors import Refusal
from grantlane.platform.jobs import queries
from grantlane.platform.jobs.calls import NewCall, calling
from grantlane.platform.jobs.progress import Progress

_SECONDS = 30
# A stopping worker waits no longer than this for the database. The lease then runs out by itself.
LEAVE_SECONDS = 1


class Lost(Exception):
    """Another worker holds the job now."""


@dataclass(frozen=True)
class Lease:
    job: str
    holder: UUID
    # The last holder never gave it back.
    abandoned: bool
    new_call: NewCall

    async def checkpoint(self, progress: Progress, succeeded_at: datetime | None = None) -> None:
        """Raises Lost, having written nothing."""
        with calling(self.new_call) as call:
            row = (self.job, self.holder, _SECONDS, succeeded_at, *astuple(progress))
            if not await call.db.run(queries.CHECKPOINT, *row):
                raise Lost

    async def keep(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS / 3)
            with suppress(Refusal), calling(self.new_call) as call:
                await call.db.run(queries.RENEW, self.job, self.holder, _SECONDS)


@asynccontextmanager
async def leased(job: str, new_call: NewCall) -> AsyncIterator[Lease | None]:
    """None if another worker has it."""
    holder = uuid4()
    with calling(new_call) as call:
        taken = await call.db.one(queries.TAKE, job, holder, _SECONDS)
    if taken is None:
        yield None
        return
    lease = Lease(job, holder, taken["abandoned"], new_call)
    keeping = asyncio.create_task(lease.keep())
    try:
        yield lease
    finally:
        keeping.cancel()
        with suppress(Refusal, TimeoutError), calling(new_call) as call:
            async with asyncio.timeout(LEAVE_SECONDS if is_stopping() else None):
                await call.db.run(queries.RELEASE, job, holder)
