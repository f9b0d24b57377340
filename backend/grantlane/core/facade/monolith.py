"""Read the monolith: a realm's row, its base, and the journal since. This repairs nothing."""

from collections.abc import Callable
from typing import TypeVar

from asyncpg import Record

from grantlane.base.offload import HEAVY_BYTES, offload
from grantlane.core.facade import folding, format1, queries
from grantlane.core.facade.head import Head
from grantlane.core.facade.replay import Replay
from grantlane.core.facade.stored import Stored
from grantlane.platform.call import Call, HandOver

T = TypeVar("T")

_HEAD_COLUMNS = len(queries.HEAD)
# Replaying a stored byte takes about as long as parsing this many.
REPLAY_COST = 8
_FEW_ENTRIES = 6
# More entries than that are still light work if they take no more than this of a journal's bounds.
_LIGHT_LOAD = folding.FULL // 5


async def compute(call: Call, size: int, work: Callable[[], T]) -> T:
    """Do `work` on about `size` bytes. If that is long, the connection serves others meanwhile."""
    if size >= HEAVY_BYTES and not call.db.in_transaction:
        call.db.release()
    return await offload(size, work)


async def fetch(call: Call, known: Stored | None = None) -> Record | None:
    """The row, with the entries that lead to it from `known`, or else from the base."""
    return await call.db.one(queries.READ, call.account, call.realm, known.head.ver if known else 0)


async def fetch_or_hand_over(call: Call, known: Stored | None) -> Record | None:
    """The same. While nothing is written, a save that is too large for this process raises HandOver."""
    if call.largest_save is None or call.db.written:
        return await fetch(call, known)
    since = known.head.ver if known else 0
    row = await call.db.one(queries.READ_UP_TO, call.account, call.realm, since, call.largest_save)
    if row and row["size"] > call.largest_save:
        raise HandOver
    return row


def head_in(row: Record) -> Head:
    return Head(*row[:_HEAD_COLUMNS])


def is_format_1(row: Record) -> bool:
    return bool(row["size"] and not row["base_ver"])


async def build(call: Call, row: Record, known: Stored | None = None) -> Stored:
    """Raises Damaged. So it does if `known` is of a version that the database has lost."""
    head, entries, checksum = head_in(row), row["entries"], row["checksum"]
    if is_format_1(row):
        return Stored(head, True, await compute(call, row["size"], lambda: format1.snapshot(row)))
    start = known or Stored()
    if not checksum:
        return Stored(head, True, base_ver=row["base_ver"])
    if checksum == start.snapshot.checksum and not entries:
        return Stored(head, True, start.snapshot, row["base_ver"], row["load"], start.touched)

    def work() -> Stored:
        replay = Replay(start.snapshot, start.touched)
        for sealed in entries:
            replay.add(sealed)
        return Stored(head, True, replay.snapshot(checksum), row["base_ver"], row["load"], replay.touched)

    # A save that shrinks by half is folded, so within a few entries it was never much larger than it is.
    size = row["size"] + REPLAY_COST * sum(map(len, filter(None, entries)))
    is_short = len(entries) <= _FEW_ENTRIES or (
        start.base_ver == row["base_ver"] and row["load"] - start.load <= _LIGHT_LOAD
    )
    return await compute(call, max(size, start.size) // 2 if is_short else HEAVY_BYTES, work)


async def peek(call: Call) -> Stored:
    """It writes nothing, so it suits a read-only transaction. Raises Damaged."""
    row = await fetch(call)
    return Stored() if row is None else await build(call, row)
