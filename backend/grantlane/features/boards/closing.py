"""The daily job: fix the places of periods that have ended, pay them, and let old periods go."""

from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import date, timedelta

from grantlane.core import facade
from grantlane.core.grants.prizes import award
from grantlane.features.boards import copy_upkeep, ladder, queries, record, rules
from grantlane.features.boards.copies import Id
from grantlane.features.boards.section import BoardList
from grantlane.platform.call import Call
from grantlane.platform.jobs.model import GRACE, Job, after_midnight
from grantlane.platform.web import revocations

SOURCE = "board"
# While a place is kept, every pass pays it if it is unpaid: after a failed hook, or a restore.
_WINNERS_KEPT = timedelta(days=90)
# For the periods of a board that game.toml has dropped or changed.
_UNDECLARED_KEPT = timedelta(days=400)


async def _wanted(call: Call) -> str | None:
    return await after_midnight(call) if call.game[BoardList].by_name else None


async def _close(call: Call, _: str) -> None:
    """Places are fixed once, so that a ban during the pass cannot give one place to two players."""
    async for each in _ladders(call):
        if (on := ladder.of_row(call, *each)) and on.ends_at <= call.now - GRACE:
            for (account,) in await call.db.fetch(queries.HIDDEN, *each):
                await _show_unless_banned(replace(call, account=account))
            places = on.board.rewards[-1].top if on.board.rewards else 0
            await call.db.run(queries.CLOSE, *each, places, call.now)


async def _show_unless_banned(call: Call) -> None:
    """A ban that runs out tells nobody."""
    async with call.db.transaction():
        if (tx := await facade.lock_if_there(call)) and not (await revocations.read(tx)).is_banned(tx.now):
            await record.write(tx, queries.HIDE, tx.account, False)


async def _visit(call: Call, _: str) -> None:
    if await call.db.value(queries.ANY_HIDDEN, call.account):
        await _show_unless_banned(call)
    for board, period, place, realm in await call.db.fetch(queries.PLACES_WON, call.account):
        if (on := ladder.of_row(call, board, period)) and (prize := rules.prize_for(on.board, place)):
            name = f"{on.name}:{period}/{on.ends_at.date()}"
            await award(replace(call, realm=realm), SOURCE, name, prize.gives, place=place)


async def _expire(call: Call, _: str) -> None:
    async for board, period in _ladders(call):
        if period == ladder.ALL:
            continue
        oldest = call.now.date() - _UNDECLARED_KEPT
        if on := ladder.of_row(call, board, period):
            oldest = on.on(call.now.date()).before(on.board.keep).first_day
        # Only a wrong clock can have started a period that is still to come.
        is_kept = oldest <= date.fromisoformat(period) <= call.now.date() + timedelta(days=1)
        while not is_kept and await record.write(call, queries.EXPIRE, board, period):
            pass
    await call.db.run(queries.FORGET_WINNERS, call.now - _WINNERS_KEPT)
    if not call.settings.redis_url:  # else the journal of a Valkey that is no longer used would grow for ever
        for row in await call.db.fetch(queries.COPIES):
            await copy_upkeep.drop(call, (row["board"], row["period"]))
    await call.db.run(queries.DROP_STRAY_CHANGES)


async def _ladders(call: Call) -> AsyncIterator[Id]:
    """Those with entries, by one step along the index for each."""
    each = ("", "")
    while row := await call.db.one(queries.NEXT_LADDER, *each):
        each = (row["board"], row["period"])
        yield each


JOB = Job("boards", _visit, _expire, _wanted, start=_close, irreversible=True)
