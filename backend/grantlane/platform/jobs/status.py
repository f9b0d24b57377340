"""How each job stands. It is read from the tables alone, so any worker gives the same answer."""

from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from asyncpg import Record
from msgspec import Struct

from grantlane.platform.call import NOBODY, Call
from grantlane.platform.jobs import queries
from grantlane.platform.jobs.progress import Progress, next_pass

# Past the last retry of a pass that ended with failures.
_GRACE = timedelta(hours=6)
_DAY = timedelta(days=1)
_FAILURES_SHOWN = 100

State = Literal["idle", "due", "running", "paused", "failed"]


class Failure(Struct):
    account_id: UUID
    cause: str
    at: datetime


class Pass(Struct):
    """`due_at` is when it is next tried, `error` why it is paused, and `failures` the first 100 of `failed`."""

    label: str
    started_at: datetime
    finished_at: datetime | None
    due_at: datetime | None
    visited: int
    failed: int
    slowed_seconds: float
    error: str | None
    failures: list[Failure]


class JobStatus(Struct):
    """`succeeded_at` is the end of the last pass in which no account failed."""

    name: str
    state: State
    overdue: bool
    succeeded_at: datetime | None
    last_pass: Pass | None


async def statuses(call: Call) -> list[JobStatus]:
    return [await _status(call, job) for job in await call.db.fetch(queries.JOBS)]


async def _status(call: Call, job: Record) -> JobStatus:
    passes = [Progress(*row) for row in await call.db.fetch(queries.PASSES, job["name"])]
    coming = next_pass(passes, job["wanted"], call.now)
    last = coming if coming in passes else passes[-1] if passes else None
    return JobStatus(
        job["name"],
        "running" if job["held"] else _state(last, coming),
        _is_overdue(job, call.now),
        job["succeeded_at"],
        await _shown(call, job["name"], last) if last else None,
    )


def _state(last: Progress | None, coming: Progress | None) -> State:
    if coming and coming.error:
        return "paused"
    if coming and not coming.is_retry:
        return "due"
    return "failed" if last and last.failed else "idle"


def _is_overdue(job: Record, now: datetime) -> bool:
    if job["wanted"] is None:
        return False
    # If no worker runs jobs any more, nothing marks the next pass as owed.
    owed_since: datetime | None = job["owed_since"] or (job["succeeded_at"] and job["succeeded_at"] + _DAY)
    return owed_since is None or now - owed_since > _GRACE


async def _shown(call: Call, job: str, progress: Progress) -> Pass:
    rows = await call.db.fetch(queries.FAILURES, job, progress.label, NOBODY, _FAILURES_SHOWN)
    return Pass(
        progress.label,
        progress.started_at,
        progress.finished_at,
        progress.due_at,
        progress.visited,
        progress.failed,
        progress.slowed_seconds,
        progress.error,
        [Failure(*row) for row in rows],
    )
