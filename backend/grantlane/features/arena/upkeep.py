"""The daily job, which pays ended weeks and takes snapshots, and what becomes of a deleted account."""

from datetime import timedelta

from grantlane.clock import SKEW
from grantlane.core import events, facade
from grantlane.core.facade import Locked
from grantlane.core.grants.prizes import award
from grantlane.features.arena import defences, queries, rules
from grantlane.features.arena.section import Arena
from grantlane.platform.call import Call
from grantlane.platform.jobs.model import GRACE, Job, after_midnight
from grantlane.platform.web.revocations import BANNED_AMONG

SOURCE = "arena"
_FIGHTS_KEPT = timedelta(days=30)


async def _wanted(call: Call) -> str | None:
    return await after_midnight(call) if call.game.get(Arena) else None


async def _visit(call: Call, _: str) -> None:
    if not (arena := call.game.get(Arena)):
        return
    home = defences.at_home(call)
    for week, rating in await call.db.fetch(
        queries.WEEKS_BEFORE, call.account, rules.week_of(call.now - GRACE)
    ):
        reward = rules.reward_for(arena, rating)
        if reward and not await call.db.one(BANNED_AMONG, [call.account], call.now):
            await award(home, SOURCE, week, reward.gives, rating=rating)
        await call.db.run(queries.DROP_WEEK, call.account, week)
    await call.db.run(queries.FORGET_ATTACKS, call.account, call.now - _FIGHTS_KEPT)
    await _heal(call)
    if await facade.read_head(home):
        await defences.snapshot(call)


async def _heal(call: Call) -> None:
    """An attack that was made on a wrong clock becomes one of yesterday, and counts for no week."""
    latest = call.now + SKEW
    if await call.db.run(queries.REDATE_ATTACKS, call.account, call.now - timedelta(days=1), latest):
        await call.db.run(queries.DROP_WEEKS_AFTER, call.account, rules.week_of(latest))


async def listen(tx: Locked, event: events.Event) -> None:
    if isinstance(event, events.Erasing):
        await tx.db.run(queries.DROP_DEFENCE, tx.account)
        await tx.db.run(queries.ERASE_ATTACKS, tx.account)


JOB = Job("arena", _visit, None, _wanted, irreversible=True)
