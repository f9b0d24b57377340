"""Each worker looks at its clock, the database's, and the mark that all workers share."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from time import monotonic

from msgspec.structs import astuple

from grantlane.base.background import in_background
from grantlane.base.db.query import Query
from grantlane.base.errors import Refusal
from grantlane.platform.call import Call
from grantlane.platform.clockwatch.rules import SLACK, Mark, next_mark

log = logging.getLogger("grantlane")

_LOOK_SECONDS = 10
# The mark is written no more often while all is well.
_STALE = timedelta(minutes=1)

_READ = Query("""
    SELECT clock_timestamp(), believed_at, doubted_at, doubted_until FROM (SELECT) AS one LEFT JOIN clock_mark ON true
""")
_INSERT = """
    INSERT INTO clock_mark (one, believed_at, doubted_at, doubted_until) VALUES (true, $1, $2, $3)
    ON CONFLICT (one) DO UPDATE SET believed_at = $1, doubted_at = $2, doubted_until = $3
"""
_WRITE = Query(_INSERT, writes="clock_mark")
# Only over the mark that was read, so that a worker which saw no step does not end another's doubt.
_FOLLOW = Query(
    f"{_INSERT} WHERE clock_mark.believed_at = $4 AND clock_mark.doubted_at IS NOT DISTINCT FROM $5",
    writes="clock_mark",
)


class _Watch:
    def __init__(self) -> None:
        self.is_on = False
        self.doubt: str | None = None
        # The clock at the last look, and the monotonic one.
        self.looked: tuple[datetime, float] | None = None

    def stepped(self, now: datetime) -> timedelta:
        if self.looked is None:
            return timedelta()
        return now - self.looked[0] - timedelta(seconds=monotonic() - self.looked[1])


def doubt(call: Call) -> str | None:
    """Why the clock is doubted, in a sentence for the operator. None in a worker that does not watch it."""
    watch = call.kept(_Watch)
    if not watch.is_on:
        return None
    if watch.looked is None:
        return "the clock has not yet been compared with the database's"
    # A long request's own time falls behind, which is no step.
    return watch.doubt or ("the clock has just leapt" if watch.stepped(call.now) > SLACK else None)


def is_doubted(call: Call) -> bool:
    return doubt(call) is not None


async def check(call: Call) -> None:
    """Look now. From the first look on, this worker watches. Raises `unavailable`."""
    watch, started = call.kept(_Watch), monotonic()
    watch.is_on, stepped = True, watch.stepped(call.now)
    [(theirs, *stored)] = await call.db.fetch(_READ)
    cause = _disagreement(call.now + timedelta(seconds=monotonic() - started), theirs)
    if cause is None:
        old = Mark(*stored) if stored[0] else None
        new = next_mark(old, call.now, stepped)
        if old is None or old.doubted_at != new.doubted_at or new.believed_at - old.believed_at >= _STALE:
            with_old = (old.believed_at, old.doubted_at) if old else (None, None)
            if not await call.db.run(_FOLLOW, *astuple(new), *with_old):
                return await check(call)
        cause = _leap(new)
    if cause and not watch.doubt:
        log.error("The clock is doubted, so jobs that cannot be undone wait: %s", cause)
    elif watch.doubt and not cause:
        log.info("The clock is believed again")
    watch.doubt, watch.looked = cause, (call.now, started)
    return None


async def trust(call: Call) -> None:
    """The operator's word that the clock is right. It does not end a disagreement with the database's."""
    if not _disagreement(call.now, await call.db.value(_READ)):
        await call.db.run(_WRITE, *astuple(Mark(call.now)))
    call.kept(_Watch).looked = None
    await check(call)


@asynccontextmanager
async def watching(new_call: Callable[[], Call], *, is_on: bool = True) -> AsyncIterator[None]:
    async def look() -> None:
        call = new_call()
        try:
            with suppress(Refusal):  # the pool has logged that the database is away
                await check(call)
        finally:
            call.db.release()

    async def keep_looking() -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            await look()

    if is_on:
        await look()
    async with in_background(*([keep_looking()] if is_on else [])):
        yield


def _disagreement(ours: datetime, theirs: datetime) -> str | None:
    if abs(ours - theirs) <= SLACK:
        return None
    return (
        f"this server's clock says {_shown(ours)} and the database's {_shown(theirs)}; correct the wrong one"
    )


def _leap(mark: Mark) -> str | None:
    if not (mark.doubted_at and mark.doubted_until):
        return None
    return (
        f"it went from {_shown(mark.believed_at)} to {_shown(mark.doubted_at)}. If that is wrong, correct it. "
        f"If it is right, run `grantlane jobs trust-clock`, or wait until {_shown(mark.doubted_until)}"
    )


def _shown(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
