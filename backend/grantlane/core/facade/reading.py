"""Read a realm, and mend what the read finds wrong."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from grantlane.base.document.model import Document, Unloaded
from grantlane.base.document.pointer import Path
from grantlane.base.offload import HEAVY_BYTES
from grantlane.core.facade import memory, monolith, parts, queries, repair
from grantlane.core.facade.head import Head
from grantlane.core.facade.lock import Locked
from grantlane.core.facade.monolith import REPLAY_COST, compute
from grantlane.core.facade.snapshot import Damaged, Snapshot
from grantlane.core.facade.stored import RealmVersion, Stored
from grantlane.platform.call import Call

T = TypeVar("T")


class Seen(NamedTuple, Generic[T]):
    head: Head
    size: int
    found: T


async def read(call: Call, known: Stored | None = None) -> Stored:
    """The whole realm. Of a save that the worker remembers, only the entries since then are fetched.

    A caller that has recalled it already passes it as `known`.
    """
    if known := known or memory.recall(call):
        with suppress(Damaged):
            return await _read(call, known)
    return await load(call)


async def load(call: Call) -> Stored:
    """The same, from the database alone, so that all which is stored is checked."""
    try:
        return await _read(call, None)
    except Damaged:
        return await repair.mend(call)


async def _read(call: Call, known: Stored | None) -> Stored:
    row = await monolith.fetch_or_hand_over(call, known)
    if row is None:
        return Stored()
    if monolith.is_format_1(row) or not row["in_step"]:
        return await repair.mend(call)
    return await monolith.build(call, row, known)


async def read_head(call: Call) -> Head | None:
    row = await call.db.one(queries.READ_HEAD, call.account, call.realm)
    return None if row is None else Head(*row)


async def lock_realm(tx: Locked) -> RealmVersion | None:
    """Keep plain saves out until the transaction ends. None if the realm does not exist."""
    row = await tx.db.one(queries.LOCK_REALM, tx.account, tx.realm)
    return None if row is None else (row["ver"], row["epoch"], row["saved_at"], row["checksum"])


async def hold(tx: Locked) -> Stored:
    """Lock the realm, then read it."""
    await lock_realm(tx)
    return await read(tx)


async def look(call: Call, paths: Iterable[Path], work: Callable[[Document | None], T]) -> Seen[T]:
    """Do `work`, which reads the save at about these paths, building only the parts that it opens.

    It takes one round trip, or two for a large save that the worker does not remember.
    """
    doubted, known = None, memory.recall(call)
    if known is None:
        row = await parts.fetch(call, whole_up_to=HEAVY_BYTES)
        if row is None or not row["size"]:
            return Seen(monolith.head_in(row) if row else Head(), 0, work(None))
        if row["in_step"] and not monolith.is_format_1(row):
            fetched = parts.Fetched(row)
            weight = REPLAY_COST * sum(map(len, filter(None, row["entries"])))
            with suppress(Damaged, Unloaded):
                outline = await compute(
                    call, weight, lambda: Snapshot.outlined(fetched.piece, row["checksum"])
                )
                return Seen(
                    monolith.head_in(row), row["size"], await _by_parts(call, fetched, outline, paths, work)
                )
            doubted = row["ver"], row["base_ver"]
    stored = await read(call, known)
    # If the save has moved on, a fold may have come between the two fetches.
    if doubted == (stored.head.ver, stored.base_ver):
        stored = await repair.mend(call, f"a part did not match ver {stored.head.ver}")
    return Seen(stored.head, stored.size, await compute(call, stored.size, lambda: work(stored.document)))


async def _by_parts(
    call: Call,
    fetched: parts.Fetched,
    outline: Snapshot,
    paths: Iterable[Path],
    work: Callable[[Document], T],
) -> T:
    document = outline.document
    assert document is not None
    if document.size <= HEAVY_BYTES:
        return work(document)

    async def using(names: Collection[str]) -> T:
        fetched.take(await call.db.fetch(queries.READ_PARTS, call.account, call.realm, list(names)))
        size = sum([run.size for name in names for run in document.parts()[name]])
        return await compute(call, size, lambda: work(document))

    with suppress(Unloaded):
        return await using({name for path in paths for name in document.parts_at(path)})
    return await using(document.parts())
