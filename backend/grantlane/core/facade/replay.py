"""Build versions of a save from the journal's entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from asyncpg import Record

from grantlane.core.facade.entry import Entry, unseal
from grantlane.core.facade.snapshot import Damaged, Snapshot


class Version(NamedTuple):
    ver: int
    at: datetime
    schema: int
    # None if the journal is damaged there.
    snapshot: Snapshot | None


class Replay:
    """Both methods raise Damaged."""

    def __init__(self, start: Snapshot, touched: Mapping[str, int]) -> None:
        self._pieces = start.pieces()
        self.touched = dict(touched)

    def add(self, sealed: bytes | None) -> None:
        entry, pieces = unseal(sealed), self._pieces
        if entry.is_base:
            self._pieces, self.touched = entry.whole, {}
            return
        for name in entry.names():
            pieces[name] = entry.after(name, pieces.get(name, b""))
            self.touched[name] = entry.ver
        for name in entry.gone:
            pieces.pop(name, None)

    def snapshot(self, checksum: bytes) -> Snapshot:
        return Snapshot.joined(self._pieces, checksum)


class LazyReplay:
    """It puts off each piece's deltas until the piece is asked for."""

    def __init__(self, entries: Iterable[bytes | None] = ()) -> None:
        self._entries: defaultdict[str, list[Entry]] = defaultdict(list)
        # A piece's text, and how many of its entries that includes.
        self._built: dict[str, tuple[bytes, int]] = {}
        self._is_damaged = self._has_base = False
        for sealed in entries:
            self.add(sealed)

    def add(self, sealed: bytes | None) -> None:
        try:
            entry = unseal(sealed)
        except Damaged:
            self._is_damaged = True
            return
        if entry.is_base:  # it does not name the pieces that it lacks
            self._entries, self._built, self._has_base = defaultdict(list), {}, True
        for name in (*entry.names(), *entry.gone):
            self._entries[name].append(entry)

    def start(self, name: str, text: bytes) -> None:
        """Say what a piece was before the first entry."""
        if not self._has_base:
            self._built[name] = text, 0

    def piece(self, name: str) -> bytes:
        """Raises Damaged."""
        if self._is_damaged:
            raise Damaged
        (text, done), entries = self._built.get(name, (b"", 0)), self._entries[name]
        for entry in entries[done:]:
            text = entry.after(name, text)
        self._built[name] = text, len(entries)
        return text


def versions(rows: Iterable[Record]) -> Iterator[Version]:
    """Each version in a stretch of the journal, checked. After damage, the next good base starts afresh."""
    last: Snapshot | None = None
    for row in rows:
        ways = [(Snapshot(), row["base"]), *([(last, row["delta"])] if last else [])]
        last = None
        for start, sealed in ways:
            with suppress(Damaged):
                replay = Replay(start, {})
                replay.add(sealed)
                last = replay.snapshot(row["checksum"])
                break
        yield Version(row["ver"], row["at"], row["schema"], last)
