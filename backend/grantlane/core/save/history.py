"""The versions that outlast the journal. A copy starts as a mark on the journal, and `pruning` detaches it."""

from datetime import timedelta

from asyncpg import Record

from grantlane.base.document import frames
from grantlane.base.document.model import Document
from grantlane.base.errors import Refusal
from grantlane.base.offload import offload
from grantlane.core import facade
from grantlane.core.facade import Head, Locked, Stored, past
from grantlane.core.save import queries, thinning
from grantlane.core.save.progress import summary
from grantlane.platform import clockwatch
from grantlane.platform.call import Call

_REFUSED_SPACING = timedelta(minutes=1)


async def keep(tx: Locked, why: str, head: Head, document: Document, frame: bytes | None = None) -> int:
    """Returns the copy's id. A save that the journal does not have at `head.ver` needs its `frame`."""
    paths = tx.game.save.summary
    brief = await offload(document.size if paths else 0, lambda: bytes(summary(document, paths)))
    kept = await tx.db.fetch(queries.KEPT, tx.account, tx.realm)
    # The newest copy is never dropped, so an id is never used twice.
    number: int = kept[-1]["id"] + 1 if kept else 1
    writes = [
        queries.KEEP.bind(
            account_id=tx.account,
            realm=tx.realm,
            id=number,
            ver=head.ver,
            saved_at=head.saved_at,
            kept_at=tx.now,
            why=why,
            schema=head.schema,
            size=document.size,
            summary=brief,
            frame=frame,
        )
    ]
    sort = thinning.sort_of(why)
    alike = [row for row in kept if thinning.sort_of(row["why"]) == sort and not row["pinned"]]
    # Several go at once after copies have been unpinned.
    dropped = []
    by_age = not clockwatch.is_doubted(tx)
    while (
        position := thinning.surplus(
            sort, [*(row["kept_at"] for row in alike), tx.now], tx.now, by_age=by_age
        )
    ) is not None:
        dropped.append(alike.pop(position)["id"])
    if dropped:
        writes.append(queries.FORGET.bind(tx.account, tx.realm, dropped))
    tx.db.queue(*writes)
    return number


async def keep_stored(tx: Locked, why: str, stored: Stored) -> None:
    if stored.document:
        await keep(tx, why, stored.head, stored.document)


async def keep_refused(call: Call, base_ver: int, schema: int, document: Document, stored_ver: int) -> None:
    """At most one a minute, unless it follows a later version than the last did.

    The first look takes no lock, so a storm of refusals only reads.
    """
    if await _refused_is_due(call, base_ver, stored_ver):
        frame = await facade.compute(call, document.size, lambda: frames.compress_checked(document.text()))
        async with facade.locked(call) as tx:
            if await _refused_is_due(tx, base_ver, stored_ver):
                await keep(tx, "refused", Head(base_ver, saved_at=tx.now, schema=schema), document, frame)


async def _refused_is_due(call: Call, base_ver: int, stored_ver: int) -> bool:
    [last] = await call.db.fetch(queries.LAST_REFUSED, call.account, call.realm, call.now + _REFUSED_SPACING)
    return (
        last["at"] is None
        or call.now - last["at"] >= _REFUSED_SPACING
        or last["ver"] < base_ver <= stored_ver
    )


async def version(call: Call, number: int) -> tuple[bytes, int] | None:
    """A kept save's text and schema. One that is damaged is refused."""
    if (kept := await _read(call, number)) is None:
        return None
    text, schema = kept
    if text is None:
        raise Refusal("not_found", f"the version with the id {number} is damaged, and cannot be read")
    return text, schema


async def text_of(call: Call, number: int) -> bytes | None:
    """None if there is no such copy, and also if it is damaged."""
    kept = await _read(call, number)
    return kept[0] if kept else None


async def _read(call: Call, number: int) -> tuple[bytes | None, int] | None:
    """A copy's text and schema. The text of one that is damaged is None, and that is flagged."""
    # The journal may be pruned between reading the row and reading the journal. The copy then has a frame.
    for _ in range(2):
        row = await call.db.one(queries.READ_VERSION, call.account, call.realm, number)
        if row is None:
            return None
        schema = row["schema"]
        if text := await _text(call, row):
            return text, schema
    call.flag("save_damaged", f"history's copy {number} of the realm {call.realm!r} cannot be read")
    return None, schema


async def _text(call: Call, row: Record) -> bytes | None:
    if row["frame"] is None:
        found = await past.version(call, row["ver"])
        document = found.snapshot.document if found and found.snapshot else None
        return await offload(document.size, document.text) if document else None

    return await facade.compute(call, row["size"], lambda: past.unpacked(row))


async def detach(tx: Locked, number: int) -> None:
    """Give a copy a frame that rests on nothing else, so that damage to another version cannot reach it."""
    if (kept := await version(tx, number)) is not None:
        frame = await offload(len(kept[0]), lambda: frames.compress_checked(kept[0]))
        await tx.db.run(queries.DETACH, tx.account, tx.realm, number, None, frame)
