"""The value at one path in each version of a save, newest first: the journal's, and then history's copies."""

from collections.abc import AsyncIterator
from functools import partial
from typing import NamedTuple

from asyncpg import Record
from msgspec import Raw
from xxhash import xxh3_128_digest

from grantlane.base.document.model import Document, Value
from grantlane.base.document.pointer import Path
from grantlane.base.document.text import shield
from grantlane.core import facade
from grantlane.core.facade import past
from grantlane.core.save import history, rewind
from grantlane.core.save.rewind import Source
from grantlane.ops.support import queries
from grantlane.ops.support.differences import shortened
from grantlane.platform.call import Call

# What one request may read, as the sum of its versions' sizes. Each counts for at least a thousandth of it.
WORK_BYTES = 256_000_000
MOST_VERSIONS = 1000


class Glimpse(NamedTuple):
    """The defaults are a place with no value."""

    digest: bytes = b""
    excerpt: str | None = None


class Reading(NamedTuple):
    source: Source
    # None if the version is damaged.
    glimpse: Glimpse | None


class Readings:
    """One request's search. When it stops for want of allowance, `is_cut_short` is set."""

    def __init__(self, call: Call, path: Path) -> None:
        self._call, self._path = call, path
        self._allowance = WORK_BYTES
        self.is_cut_short = False

    async def of(self, ver: int) -> Reading | None:
        """One version, outside the allowance."""
        async for reading in self._below(ver + 1, ver):
            return reading
        return None

    def below(self, ver: int) -> AsyncIterator[Reading]:
        return self._below(ver, None)

    async def _below(self, ver: int, only: int | None) -> AsyncIterator[Reading]:
        call = self._call
        while rows := await past.stretch(call, ver - 1):
            taken = self._afford(rows[::-1], only)
            size = past.weight(rows) + sum(map(_cost, taken))
            glimpses = await facade.compute(call, size, partial(self._in_stretch, rows, len(taken)))
            for row, glimpse in zip(taken, reversed(glimpses), strict=True):
                if glimpse is None:
                    rewind.flag_damage(call, row["ver"])
                yield Reading(Source(None, row["ver"], row["at"]), glimpse)
            if len(taken) < len(rows):
                return
            ver = rows[0]["ver"]
        copies = await call.db.fetch(queries.COPIES_BELOW, call.account, call.realm, ver)
        for row in self._afford(copies, only):
            text = await history.text_of(call, row["id"])
            glimpse = await facade.compute(call, _cost(row), partial(self._in_text, text)) if text else None
            yield Reading(Source(row["id"], row["ver"], row["saved_at"]), glimpse)

    def _afford(self, rows: list[Record], only: int | None) -> list[Record]:
        """The first of these versions, as many as may be read."""
        if only is not None:
            return [row for row in rows[:1] if row["ver"] == only]
        for place, row in enumerate(rows):
            if self._allowance <= 0:
                self.is_cut_short = True
                return rows[:place]
            self._allowance -= _cost(row)
        return rows

    def _in_stretch(self, rows: list[Record], last: int) -> list[Glimpse | None]:
        def look(document: Document | None) -> Glimpse:
            return _glimpse(document, document.at(self._path)) if document else Glimpse()

        return list(past.glances(rows, last, look)) if last else []

    def _in_text(self, text: bytes) -> Glimpse:
        reader = Document.empty()
        value: Value | None = Raw(shield(text))
        for token in self._path:
            value = None if value is None else reader.member(value, token)
        return _glimpse(reader, value)


def _cost(row: Record) -> int:
    return max(int(row["size"]), WORK_BYTES // MOST_VERSIONS)


def _glimpse(document: Document, value: Value | None) -> Glimpse:
    if value is None:
        return Glimpse()
    text = document.text(value)
    return Glimpse(xxh3_128_digest(text), shortened(text))
