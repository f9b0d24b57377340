"""Whole copies of past saves."""

from datetime import datetime, timedelta

from grantlane import facade
from grantlane.call import Call
from grantlane.document import frames
from grantlane.document.model import Document
from grantlane.facade import Locked, Stored
from grantlane.offload import offload
from grantlane.save import queries, thinning
from grantlane.save.progress import summary

_REFUSED_SPACING = timedelta(minutes=1)


async def keep(tx: Locked, why: str, ver: int, saved_at: datetime, document: Document) -> None:
    """All of `document` must be at hand."""
    brief, frame = await offload(
        document.size,
        lambda: (bytes(summary(document, tx.game.save.summary)), frames.compress(document.text())),
    )
    kept = await tx.db.fetch(queries.KEPT, tx.account, tx.realm)
    # The newest copy is never dropped, so an id is never used twice.
    number = kept[-1]["id"] + 1 if kept else 1
    await tx.db.run(
        queries.KEEP, tx.account, tx.realm, number, ver, saved_at, tx.now, why, document.size, brief, frame
    )
    sort = thinning.sort_of(why)
    alike = [row for row in kept if thinning.sort_of(row["why"]) == sort]
    position = thinning.surplus(sort, [*(row["kept_at"] for row in alike), tx.now], tx.now)
    if position is not None:
        await tx.db.run(queries.FORGET, tx.account, tx.realm, [alike[position]["id"]])


async def keep_stored(tx: Locked, why: str, stored: Stored) -> None:
    if stored.document and stored.head.saved_at:
        await facade.load_base(tx, stored)
        await keep(tx, why, stored.head.ver, stored.head.saved_at, stored.document)


async def keep_refused(call: Call, base_ver: int, document: Document) -> None:
    """At most one a minute. The first look takes no lock, so a storm of refusals only reads."""
    if await _refused_is_due(call):
        async with facade.locked(call) as tx:
            if await _refused_is_due(tx):
                await keep(tx, "refused", base_ver, tx.now, document)


async def _refused_is_due(call: Call) -> bool:
    last = await call.db.value(queries.LAST_REFUSED, call.account, call.realm)
    return last is None or call.now - last >= _REFUSED_SPACING


async def text_of(call: Call, number: int) -> bytes | None:
    row = await call.db.one(queries.READ_VERSION, call.account, call.realm, number)
    return None if row is None else await offload(row["size"], lambda: frames.decompress(row["frame"]))
