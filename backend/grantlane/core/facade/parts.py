"""The parts table: a second copy of each piece, as of the last fold, and the watermark that vouches for it.

A piece at `ver` is its row and the journal's entries that name it, so one is had without building the others.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from asyncpg import Record
from xxhash import xxh3_64_digest

from grantlane.base.document import frames
from grantlane.base.offload import offload
from grantlane.core.facade import queries
from grantlane.core.facade.replay import LazyReplay
from grantlane.core.facade.snapshot import Damaged
from grantlane.core.facade.stored import Stored
from grantlane.platform.call import Call


class Fetched:
    """The rows that have been fetched so far, and the entries since they were written."""

    def __init__(self, row: Record) -> None:
        self._sealed: list[bytes | None] = row["entries"]
        self._rows: dict[str, tuple[bytes, bytes]] = {}
        self.take(zip(row["names"] or (), row["frames"] or (), row["digests"] or (), strict=True))

    @cached_property
    def _replay(self) -> LazyReplay:
        return LazyReplay(self._sealed)

    def take(self, rows: Iterable[Iterable[bytes]]) -> None:
        self._rows |= {str(name): (frame, digest) for name, frame, digest in rows}

    def piece(self, name: str) -> bytes:
        """What comes of a row that is missing or damaged is wrong, and the caller's checksum shows that."""
        frame, digest = self._rows.get(name, (b"", b""))
        self._replay.start(name, frames.decompress(frame) if xxh3_64_digest(frame) == digest else b"")
        with suppress(Damaged):
            return self._replay.piece(name)
        return b""


async def fetch(call: Call, *, whole_up_to: int) -> Record | None:
    """The head and the entries, with the layout's rows, and every other row if the save is this small."""
    return await call.db.one(queries.READ_BY_PARTS, call.account, call.realm, whole_up_to)


async def write(call: Call, stored: Stored, *, trusted: bool) -> None:
    """Bring the rows up to `stored`, whose own row is locked. If they are `trusted`, only those that differ."""
    realm, head = (call.account, call.realm), stored.head
    rows = {row["name"]: row for row in await call.db.fetch(queries.LIST_PARTS, *realm)}
    pieces = stored.snapshot.pieces()

    def differing() -> list[tuple[object, ...]]:
        found: list[tuple[object, ...]] = []
        for name, text in pieces.items():
            row, content = rows.get(name), xxh3_64_digest(text)
            if not (trusted and row and row["content"] == content):
                frame = frames.compress(text)
                ver = changed_in(stored, name, row, content)
                found.append((*realm, name, ver, len(text), content, xxh3_64_digest(frame), frame))
        return found

    await call.db.run_each(queries.WRITE_PART, await offload(stored.size, differing))
    if gone := list(rows.keys() - pieces.keys()):
        await call.db.run(queries.DELETE_PARTS, *realm, gone)
    await call.db.run(queries.SET_WATERMARK, *realm, head.ver, head.generation)


def changed_in(stored: Stored, name: str, row: Record | None, content: bytes) -> int:
    """The version that last changed a piece. Rows of format 1 have no `content`."""
    if name in stored.touched:
        return stored.touched[name]
    if row and row["content"] in (content, b""):
        return int(row["ver"])
    return stored.base_ver or stored.head.ver
