"""What happens with no request: deadlines that nobody came back for, bans, deletions and old matches."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import timedelta

from grantlane.base.background import in_background
from grantlane.base.errors import Refusal
from grantlane.clock import SKEW
from grantlane.core import events
from grantlane.core.facade import Locked
from grantlane.features.pvp import matches, queries
from grantlane.features.pvp.alarm import Alarm
from grantlane.features.pvp.section import QueueList
from grantlane.platform.call import Call
from grantlane.platform.jobs.calls import calling
from grantlane.platform.jobs.model import Job, today
from grantlane.platform.web.service import bug

# So that deadlines which come close together share a sweep.
_LEAST_SECONDS = 0.2
_RETRY_SECONDS = 5


@asynccontextmanager
async def running(new_call: Callable[[], Call]) -> AsyncIterator[None]:
    alarm = new_call().kept(Alarm)

    async def keep_up() -> None:
        while True:
            await alarm.rung()
            try:
                with calling(new_call) as call:
                    if (seconds := await sweep(call)) is not None:
                        alarm.set(max(seconds, _LEAST_SECONDS))
            except Exception as error:
                if not isinstance(error, Refusal):  # else the pool has logged that the database is away
                    bug("The sweep of PvP deadlines", error)
                alarm.set(_RETRY_SECONDS)

    if new_call().game[QueueList].by_name:
        alarm.set(0)  # for what a server that died has left
    async with in_background(keep_up()):
        yield


async def sweep(call: Call) -> float | None:
    """Returns the seconds to the next deadline, if there is one."""
    longest = max((queue.lease_seconds for queue in call.game[QueueList].by_name.values()), default=0)
    await call.db.run(queries.EXPIRE_ALL, timedelta(seconds=longest) + SKEW)
    overdue = await call.db.fetch(queries.OVERDUE, SKEW)
    for match_id, players in overdue:
        await matches.catch_up(call, match_id, players)
    if len(overdue) >= queries.AT_ONCE:
        return 0
    seconds: float | None = await call.db.value(queries.SECONDS_TO_NEXT)
    return seconds


async def listen(tx: Locked, event: events.Event) -> None:
    """A match that such a player is in ends by their silence."""
    if event == events.Banned(True):
        await tx.db.run(queries.CANCEL_ALL, tx.account)
    elif isinstance(event, events.Erasing):
        await tx.db.run(queries.ERASE, tx.account)


async def _wanted(call: Call) -> str | None:
    return await today(call) if call.game[QueueList].by_name else None


async def _forget(call: Call, _: str) -> None:
    await sweep(call)
    while await call.db.fetch(queries.FORGET_MATCHES):
        pass


JOB = Job("matches", None, _forget, _wanted, irreversible=True)
