"""Delete the archives that are no longer needed, and mend the names that a wrong clock gave."""

from collections.abc import AsyncIterator, Sequence
from datetime import timedelta
from uuid import UUID

from grantlane.base.db.query import Query
from grantlane.ops.backup import names, queries
from grantlane.ops.backup.archive_store import store_of
from grantlane.ops.backup.names import Name
from grantlane.platform import clockwatch
from grantlane.platform.call import NOBODY, Call

# By then, an archive that was being written as its account was deleted has arrived.
_SETTLED = timedelta(hours=1)


async def kept_of(call: Call, account: UUID | None) -> list[Name]:
    """Oldest first. Unless the clock is doubted, none is left with a time in the future."""
    store = store_of(call)
    kept = await store.of(account)
    if clockwatch.is_doubted(call):
        return kept
    mended = names.brought_to(kept, call.now)
    # Oldest first, so that the newest sorts last wherever this is cut off.
    for old, new in zip(kept, mended, strict=True):
        if old != new:
            await store.rename(old, new)
    return mended


async def prune(call: Call, kept: Sequence[Name]) -> None:
    store = store_of(call)
    if clockwatch.is_doubted(call) or not (expired := names.expired(kept, call.now)):
        return
    # A good archive never makes way for a damaged one.
    if successor := next(filter(store.keyring.opens, kept[len(expired) :]), None):
        await store.verify(successor)
        for name in expired:
            await store.remove(name)


async def forget_deleted(call: Call) -> None:
    async for account in listed(call, queries.UNSWEPT_AFTER):
        await store_of(call).forget(account)
        await call.db.run(queries.MARK_SWEPT, account, call.now - _SETTLED)
        call.db.release()


async def listed(call: Call, query: Query) -> AsyncIterator[UUID]:
    after = NOBODY
    while page := await call.db.fetch(query, after):
        call.db.release()
        for (after,) in page:
            yield after
