"""Whole copies of past saves."""

from datetime import timedelta

from grantlane import facade
from grantlane.call import Call
from grantlane.document import frames
from grantlane.document.model import Document
from grantlane.facade import Head, Locked, Stored
from grantlane.offload import offload
from grantlane.save import queries, thinning
from grantlane.save.progress import summary

_REFUSED_SPACING = timedelta(minutes=1)


async def keep(tx: Locked, why: str, head: Head, document: Document) -> int:
    """All of `document` must be at hand. Returns the copy's id."""
    brief, frame = await offload(
        document.size,
        lambda: (bytes(summary(document, tx.game.save.summary)), frames.compress(document.text())),
    )
    kept = await tx.db.fetch(queries.KEPT, tx.account, tx.realm)
    # The newest copy is never dropped, so an id is never used twice.
    number: int = kept[-1]["id"] + 1 if kept else 1
    await tx.db.run(
        queries.KEEP,
        tx.account,
        tx.realm,
        number,
        head.ver,
        head.saved_at,
        tx.now,
        why,
        head.schema,
        document.size,
        brief,
        frame,
    )
    sort = thinning.sort_of(why)
    alike = [row for row in kept if thinning.sort_of(row["why"]) == sort and not row["pinned"]]
    # Several go at once after copies have been unpinned.
    dropped = []
    while (
        position := thinning.surplus(sort, [*(row["kept_at"] for row in alike), tx.now], tx.now)
    ) is not None:
        dropped.append(alike.pop(position)["id"])
    if dropped:
        await tx.db.run(queries.FORGET, tx.account, tx.realm, dropped)
    return number


async def keep_stored(tx: Locked, why: str, stored: Stored) -> None:
    if stored.document:
        await facade.load_base(tx, stored)
        await keep(tx, why, stored.head, stored.document)


async def keep_refused(call: Call, base_ver: int, schema: int, document: Document) -> None:
    """At most one a minute. The first look takes no lock, so a storm of refusals only reads."""
    if await _refused_is_due(call):
        async with facade.locked(call) as tx:
            if await _refused_is_due(tx):
                await keep(tx, "refused", Head(base_ver, saved_at=tx.now, schema=schema), document)


async def _refused_is_due(call: Call) -> bool:
    last = await call.db.value(queries.LAST_REFUSED, call.account, call.realm)
    return last is None or call.now - last >= _REFUSED_SPACING


async def version(call: Call, number: int) -> tuple[bytes, int] | None:
    """A kept save's text and schema."""
    row = await call.db.one(queries.READ_VERSION, call.account, call.realm, number)
    if row is None:
        return None
    return await offload(row["size"], lambda: frames.decompress(row["frame"])), row["schema"]
