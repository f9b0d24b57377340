"""Run the passes and the tasks that are due."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta

from grantlane.base.background import in_background
from grantlane.base.errors import Refusal
from grantlane.platform import clockwatch
from grantlane.platform.call import Call
from grantlane.platform.jobs import queries, tasks
from grantlane.platform.jobs.calls import NewCall, calling
from grantlane.platform.jobs.lease import Lost, leased
from grantlane.platform.jobs.model import Job
from grantlane.platform.jobs.pace import Pace
from grantlane.platform.jobs.progress import Progress, next_pass
from grantlane.platform.jobs.walk import Walk
from grantlane.platform.web.service import bug

_POLL_SECONDS = 2
# While a job's label stays the same, its rows are read only this often.
_LOOK_AGAIN = timedelta(seconds=30)
# Further than any retry is planned.
_AHEAD = timedelta(hours=6)
_ALONE = Pace()
# Inside a server, a job leaves at least half of its worker's time to the players.
_BESIDE_PLAYERS = Pace(rest=1)


async def run_due(jobs: Sequence[Job], new_call: NewCall, pace: Pace = _ALONE) -> None:
    """Run each pass that is due and that no other worker holds, to its end or to an outage."""
    for job in jobs:
        with suppress(Lost):
            while await _run_next(job, await _wanted(job, new_call), new_call, pace):
                pass


async def run_now(job: Job, new_call: NewCall) -> Progress | None:
    """Run a whole pass, even if one has ended already. None if the job wants none. Raises Lost."""
    wanted = await _wanted(job, new_call)
    with calling(new_call) as call:
        await _announce(call, job, wanted)
    async with leased(job.name, new_call) as lease:
        if lease is None:
            raise Lost
        with calling(new_call) as call:
            progress = next_pass(await _passes(call, job), wanted, call.now)
            if wanted is not None and (progress is None or progress.is_retry):
                progress = Progress(wanted, call.now, call.now)
                await call.db.run(queries.FORGET_FAILURES, job.name, wanted)
        if progress:
            await Walk(job, progress, lease, _ALONE).run()
        return progress


@asynccontextmanager
async def running(
    work: Sequence[Job | tasks.Task], new_call: NewCall, poll_seconds: float = _POLL_SECONDS
) -> AsyncIterator[None]:
    """Each has a loop of its own, so that a long backup or a slow service holds up no other."""
    loops = [
        _attend(each, new_call, poll_seconds)
        if isinstance(each, Job)
        else _attend_task(each, new_call, poll_seconds)
        for each in work
    ]
    async with in_background(*loops):
        yield


async def _attend_task(task: tasks.Task, new_call: NewCall, poll_seconds: float) -> None:
    while True:
        await asyncio.sleep(poll_seconds)
        try:
            await tasks.run_due(task, new_call)
        except Refusal:
            pass  # the pool has logged that the database is away
        except Exception as error:
            bug(f"The task {task.name}", error)


async def _attend(job: Job, new_call: NewCall, poll_seconds: float) -> None:
    seen: str | None = None
    look_at: datetime | None = None
    while True:
        await asyncio.sleep(poll_seconds)
        try:
            wanted, now = await _wanted(job, new_call), new_call().now
            if look_at is None or wanted != seen or not timedelta() < look_at - now <= _LOOK_AGAIN:
                worked = await _run_next(job, wanted, new_call, _BESIDE_PLAYERS)
                seen, look_at = wanted, None if worked else now + _LOOK_AGAIN
        except (Lost, Refusal):  # the pool has logged that the database is away
            look_at = None
        except Exception as error:
            bug(f"The job {job.name}", error)
            await asyncio.sleep(_LOOK_AGAIN.total_seconds())


async def _run_next(job: Job, wanted: str | None, new_call: NewCall, pace: Pace) -> bool:
    """Returns whether there was work for this worker. If there is none, nothing is written."""
    with calling(new_call) as call:
        if job.irreversible and clockwatch.is_doubted(call):
            return False
        if await _announce(call, job, wanted) or not await _due(call, job, wanted):
            return False
    async with leased(job.name, new_call) as lease:
        with calling(new_call) as call:
            # Read again, since another worker may have done it in between.
            progress = await _due(call, job, wanted) if lease else None
        if lease and progress:
            await Walk(job, progress, lease, pace).run()
        return progress is not None


async def _wanted(job: Job, new_call: NewCall) -> str | None:
    with calling(new_call) as call:
        return await job.wanted(call)


async def _announce(call: Call, job: Job, wanted: str | None) -> bool:
    """Store what the job wants, for whoever asks if it is overdue. Returns whether a worker holds it."""
    row = await call.db.one(queries.JOB, job.name, call.now + _AHEAD)
    if row and row["is_ahead"] and not clockwatch.is_doubted(call):
        await _forget_future(call, job)
    if row is None or row["wanted"] != wanted:
        is_new = wanted is not None and all(each.label != wanted for each in await _passes(call, job))
        await call.db.run(queries.WANT, job.name, wanted, call.now if is_new else None)
    return bool(row and row["held"])


async def _forget_future(call: Call, job: Job) -> None:
    """A pass that a wrong clock has stamped would count as done when its day comes, or never be due."""
    for row in await call.db.fetch(queries.FORGET_LATER_PASSES, job.name, call.now + _AHEAD):
        await call.db.run(queries.FORGET_FAILURES, job.name, row["label"])
    await call.db.run(queries.FORGET_LATER_TIMES, job.name, call.now + _AHEAD, call.now)


async def _due(call: Call, job: Job, wanted: str | None) -> Progress | None:
    progress = next_pass(await _passes(call, job), wanted, call.now)
    return progress if progress and progress.due_at and progress.due_at <= call.now else None


async def _passes(call: Call, job: Job) -> list[Progress]:
    return [Progress(*row) for row in await call.db.fetch(queries.PASSES, job.name)]
