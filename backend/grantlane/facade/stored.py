"""A realm's row in memory.

The row alone yields the whole save. `layout` says which runs make it up and in which part each is.
A part's frame is in `overlay` if it changed lately, and otherwise in `base`. All are MessagePack.
"""

from dataclasses import dataclass, field
from datetime import datetime

import msgspec
from asyncpg import Record
from msgspec import Raw

from grantlane.document.layout import Branch, Run
from grantlane.document.model import Document, Texts
from grantlane.facade.head import Head
from grantlane.offload import HEAVY_BYTES

Frames = dict[str, bytes]
# What shows that a row is still the one that was read. `ver` alone would not, after a database fails over
# to a replica that had not caught up.
Standing = tuple[int, str | None, datetime | None]

pack = msgspec.msgpack.Encoder().encode
_layout = msgspec.msgpack.Decoder(Branch).decode
_marks = msgspec.msgpack.Decoder(dict[int, bytes]).decode
_frames = msgspec.msgpack.Decoder(Frames).decode
_HEAD_COLUMNS = len(Head.__struct_fields__)


@dataclass(slots=True)
class Stored:
    """The defaults are a realm that has no row yet."""

    head: Head = field(default_factory=Head)
    exists: bool = False
    # None in a new realm and after a reset.
    document: Document | None = None
    overlay: Frames = field(default_factory=dict)
    # None until it is needed.
    base: Frames | None = None
    base_bytes: int = 0
    # Bytes of overlay that were written again, unchanged, since the last fold.
    carried: int = 0
    watermark_matches: bool = True
    # Of a row that was just written. The layout holds keys, which a client can make as long as it likes.
    layout_bytes: int = 0

    @classmethod
    def of(cls, row: Record) -> "Stored":
        values = tuple(row)
        carried, layout, marks, overlay, base_bytes, base, matches = values[_HEAD_COLUMNS:]
        stored = cls(Head(*values[:_HEAD_COLUMNS]), True, None, {}, None, base_bytes, carried, matches)
        if layout:
            stored.overlay = _frames(overlay)
            stored.document = Document(_layout(layout), _marks(marks), Texts(dict(stored.overlay)))
        if base is not None or not base_bytes:
            stored.take_base(base)
        return stored

    @property
    def size(self) -> int:
        return self.document.size if self.document else 0

    @property
    def standing(self) -> Standing:
        return self.head.ver, self.head.epoch, self.head.saved_at

    def at_hand(self) -> int:
        """How much of a large save could be read without another round trip. A small one counts as nothing."""
        if self.document is None or self.size < HEAVY_BYTES:
            return 0
        parts = self.document.parts()
        return sum([part_size(parts.get(name, [])) for name in self.document.texts.frames])

    def take_base(self, base: bytes | None) -> Frames:
        self.base = _frames(base) if base else {}
        if self.document:
            self.document.texts.frames.update(self.base | self.overlay)
        return self.base

    def data(self) -> Raw:
        """The whole save, of a row that was read whole."""
        return Raw(self.document.text() if self.document else b"null")


def part_size(runs: list[Run]) -> int:
    return sum([run.size for run in runs])
