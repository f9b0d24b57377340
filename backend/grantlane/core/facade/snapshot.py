"""One version of a save, as storage sees it: named pieces of bytes, and a checksum over all of them.

The pieces are the parts, the layout that says how they join, and the key marks. The layout holds the digest of
every run, so a checksum of the last two stands for the whole save.
"""

from collections.abc import Callable, Mapping

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_digest

from grantlane.base.document.layout import Branch
from grantlane.base.document.model import Document, Texts

# No part has a slash in its name.
LAYOUT, MARKS = "/layout", "/marks"

_pack = msgspec.msgpack.Encoder().encode
_layout = msgspec.msgpack.Decoder(Branch).decode
_marks = msgspec.msgpack.Decoder(dict[int, bytes]).decode


class Damaged(Exception):
    """Stored bytes are missing, or are not those that were written."""


class Snapshot(Struct, frozen=True):
    """The defaults are a realm with no save."""

    document: Document | None = None
    layout: bytes = b""
    marks: bytes = b""
    checksum: bytes = b""

    @property
    def size(self) -> int:
        return self.document.root.size if self.document else 0

    def then(self, document: Document | None) -> "Snapshot":
        """The next version."""
        if document is None:
            return Snapshot()
        same_marks = self.document is not None and self.document.marks == document.marks
        layout, marks = _pack(document.root), self.marks if same_marks else _pack(document.marks)
        return Snapshot(document, layout, marks, _checksum(layout, marks))

    def pieces(self) -> dict[str, bytes]:
        if self.document is None:
            return {}
        parts = {name: self.document.part_text(name) for name in self.document.parts()}
        return {LAYOUT: self.layout, MARKS: self.marks, **parts}

    @classmethod
    def joined(cls, pieces: Mapping[str, bytes], checksum: bytes) -> "Snapshot":
        """Raises Damaged unless the pieces are exactly the version that has this checksum."""
        if not checksum:
            return cls()
        snapshot = cls.outlined(lambda name: pieces.get(name, b""), checksum)
        document = snapshot.document
        assert document is not None
        document.texts.supply = None
        for name in document.parts():
            document.texts.learn(pieces.get(name, b""))
        if not all(run.digest in document.texts.known for run in document.runs()):
            raise Damaged
        return snapshot

    @classmethod
    def outlined(cls, piece: Callable[[str], bytes], checksum: bytes) -> "Snapshot":
        """Each part is asked for, and checked, only when something reads it."""
        layout, marks = piece(LAYOUT), piece(MARKS)
        if _checksum(layout, marks) != checksum:
            raise Damaged
        return cls(Document(_layout(layout), _marks(marks), Texts(supply=piece)), layout, marks, checksum)


def _checksum(layout: bytes, marks: bytes) -> bytes:
    return xxh3_64_digest(layout + xxh3_64_digest(marks))
