"""Read a realm. The parts are trusted only while the watermark matches and their digests hold."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from grantlane.call import Call
from grantlane.db.query import Query
from grantlane.document.model import Unloaded
from grantlane.facade import queries
from grantlane.facade.head import Head
from grantlane.facade.lock import Locked, locked
from grantlane.facade.stored import Frames, Standing, Stored, part_size
from grantlane.offload import HEAVY_BYTES, offload

T = TypeVar("T")

# About what their Python objects take.
_BYTES_A_REALM = 1500
_BYTES_A_PART = 400
_BYTES_A_NUMBER = 40


class Moved(Exception):
    """Another write came first. Do the work again under the lock, where this cannot happen."""


async def read(call: Call, query: Query = queries.READ) -> Stored:
    """The head, the layout and the overlay. `with_parts` fetches the rest as it is needed."""
    stored = await _read(call, query)
    if not stored.watermark_matches:
        await rebuild_parts(call, "watermark_behind", f"the watermark did not match ver {stored.head.ver}")
    return stored


def recall(call: Call) -> Stored | None:
    """The realm as this worker last wrote it. `commit` and `lock_realm` show whether that still stands."""
    stored = call.recent.take((call.account, call.realm))
    return stored if isinstance(stored, Stored) else None


def remember(call: Call, stored: Stored) -> None:
    """Once its write has committed."""
    if stored.document:
        marks = sum(map(len, stored.document.marks.values()))
        size = _BYTES_A_REALM + _BYTES_A_PART * len(stored.document.parts()) + marks
        size += stored.layout_bytes + _BYTES_A_NUMBER * len(stored.head.ack_also)
        call.recent.put((call.account, call.realm), stored, size + sum(map(len, stored.overlay.values())))


async def read_whole(call: Call) -> Stored:
    return await read(call, queries.READ_WHOLE)


async def peek(call: Call) -> Stored:
    """The whole save, from the monolith alone. It repairs nothing, so it suits a read-only transaction."""
    return await _read(call, queries.READ_WHOLE)


async def read_head(call: Call) -> Head | None:
    row = await call.db.one(queries.READ_HEAD, call.account, call.realm)
    return None if row is None else Head(*row)


async def lock_realm(tx: Locked) -> Standing | None:
    """Keep plain saves out until the transaction ends. None if the realm does not exist."""
    row = await tx.db.one(queries.LOCK_REALM, tx.account, tx.realm)
    return None if row is None else (row["ver"], row["epoch"], row["saved_at"])


async def hold(tx: Locked) -> Stored:
    """Lock the realm, then read all of it."""
    await lock_realm(tx)
    return await read_whole(tx)


async def with_parts(
    call: Call, stored: Stored, size: int, work: Callable[[], T], likely: Callable[[], Iterable[str]] = tuple
) -> T:
    """Do `work` on the stored save and about `size` other bytes. It is run again if it lacks a part.

    The first time, that part and the `likely` ones are fetched; the second time, the whole monolith.
    """

    async def attempt() -> T:
        weight = size + stored.at_hand()
        if weight >= HEAVY_BYTES and not call.db.in_transaction:
            call.db.release()
        return await offload(weight, work)

    try:
        return await attempt()
    except Unloaded as missing:
        assert stored.document is not None
        frames = stored.document.texts.frames
        wanted = {missing.part, *likely()} - frames.keys()
    rows = await call.db.fetch(queries.READ_PARTS, call.account, call.realm, list(wanted))
    frames.update({row["name"]: row["frame"] for row in rows})
    try:
        return await attempt()
    except Unloaded as missing:
        part = missing.part
    # An earlier piece of work may have fetched the part without reading it.
    damaged = part in wanted or part in frames
    await load_base(call, stored)
    if damaged:
        await rebuild_parts(call, "part_damaged", f"the part {part} did not match ver {stored.head.ver}")
    return await attempt()


async def load_base(call: Call, stored: Stored) -> Frames:
    """After this, all of the save is at hand. Raises Moved."""
    if stored.base is not None:
        return stored.base
    head = stored.head
    base = await call.db.value(queries.READ_BASE, call.account, call.realm, head.ver, head.saved_at)
    if base is None:
        raise Moved
    return stored.take_base(base)


async def rebuild_parts(call: Call, kind: str, note: str) -> None:
    """Write every part and the watermark again, from the monolith."""
    async with locked(call) as tx:
        await lock_realm(tx)
        stored = await _read(call, queries.READ_WHOLE)
        call.flag(kind if stored.watermark_matches else "watermark_behind", note)
        realm = (call.account, call.realm)
        await call.db.run(queries.DELETE_PARTS, *realm)
        if stored.document:
            frames = stored.document.texts.frames
            rows = [
                (*realm, name, stored.head.ver, part_size(runs), frames[name])
                for name, runs in stored.document.parts().items()
            ]
            await call.db.run_each(queries.INSERT_PART, rows)
        await call.db.run(queries.SET_WATERMARK, *realm, stored.head.ver, stored.head.generation)


async def _read(call: Call, query: Query) -> Stored:
    row = await call.db.one(query, call.account, call.realm)
    return Stored() if row is None else Stored.of(row)
