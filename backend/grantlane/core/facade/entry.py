"""What the journal stores for a version: a delta from the one before, addressed by piece, or a base.

A piece's delta is the client's own edits where it sent some. Otherwise it is an LZ4 block with the old text as
its dictionary, which is about five times as quick to make and to replay as zstd's. One pass of zstd over the
whole entry then wins back most of the size. Sealed, an entry is eight bytes of checksum and then that frame.
It is stored, so a field may be added last; none may be moved.
"""

from typing import NamedTuple

import lz4.block
import msgspec
from msgspec import Struct
from xxhash import xxh3_64_digest

from grantlane.base.document import frames
from grantlane.base.document.model import Splice
from grantlane.core.facade.snapshot import LAYOUT, MARKS, Damaged, Snapshot

# LZ4 looks 64 KB back, and text that has moved is farther from its old place than the piece is long.
_NEAR_BYTES = 48_000
_SEAL_BYTES = 8


class Entry(Struct, array_like=True, omit_defaults=True, gc=False):
    ver: int
    # A base has every piece whole, and needs nothing that came before it.
    is_base: bool
    # Deltas by LZ4, and for long pieces by zstd.
    near: dict[str, bytes] = {}
    far: dict[str, bytes] = {}
    whole: dict[str, bytes] = {}
    gone: list[str] = []
    # The lengths of a Splice, and its inserts with a line break between them.
    spliced: dict[str, tuple[list[int], bytes]] = {}

    def names(self) -> list[str]:
        return [*self.near, *self.far, *self.whole, *self.spliced]

    @property
    def edits(self) -> int:
        return sum([len(lengths) for lengths, _ in self.spliced.values()]) // 2

    def after(self, name: str, before: bytes) -> bytes:
        """One piece, given its text at the version before. Raises Damaged."""
        if name in self.spliced:
            lengths, inserts = self.spliced[name]
            return Splice(lengths, inserts.split(b"\n")).applied(before)
        try:
            if name in self.near:
                return lz4.block.decompress(self.near[name], dict=before)  # type: ignore[no-any-return]
            if name in self.far:
                return frames.decompress_against(self.far[name], before)
        except (lz4.block.LZ4BlockError, frames.BadFrame):
            raise Damaged from None
        return self.whole.get(name, b"" if self.is_base or name in self.gone else before)


class Changes(NamedTuple):
    """The old and the new text of each piece that differs, and the names of those that are gone."""

    pieces: dict[str, tuple[bytes, bytes]]
    gone: list[str]
    splices: dict[str, Splice]
    # Of the new texts.
    size: int


_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(Entry).decode


def changes(old: Snapshot, new: Snapshot) -> Changes:
    if old.document is None or new.document is None:
        whole = new.pieces()
        return Changes(
            {name: (b"", text) for name, text in whole.items()}, [], {}, sum(map(len, whole.values()))
        )
    before, after, made = old.document.parts(), new.document.parts(), new.document.texts.splices
    pieces: dict[str, tuple[bytes, bytes]] = {}
    splices: dict[str, Splice] = {}
    old_texts, new_texts = old.document.texts.known, new.document.texts.known
    for name, runs in after.items():
        if (earlier := before.get(name)) is runs or earlier == runs:
            continue
        if earlier and len(earlier) == len(runs) == 1:
            digests = earlier[0].digest, runs[0].digest
            pieces[name] = old_texts[digests[0]], new_texts[digests[1]]
            if digests in made:
                splices[name] = made[digests]
        else:
            pieces[name] = old.document.part_text(name) if earlier else b"", new.document.part_text(name)
    for name, was, now in ((LAYOUT, old.layout, new.layout), (MARKS, old.marks, new.marks)):
        if was != now:
            pieces[name] = was, now
    return Changes(
        pieces, list(before.keys() - after.keys()), splices, sum([len(new) for _, new in pieces.values()])
    )


def delta(ver: int, changed: Changes) -> Entry:
    entry = Entry(ver, False, gone=changed.gone)
    for name, (old, new) in changed.pieces.items():
        if splice := changed.splices.get(name):
            inserts = b"\n".join(splice.inserts)
            # Edits that are coarse or very many are no good account of what changed.
            if 4 * (len(inserts) + len(splice.lengths)) <= len(new):
                entry.spliced[name] = splice.lengths, inserts
                continue
        if len(old) > _NEAR_BYTES:
            kind, data = entry.far, frames.compress_against(new, old)
        else:
            kind, data = entry.near, lz4.block.compress(new, dict=old) if old else new
        # Text that has little in common with the old compresses better as it is.
        if 2 * len(data) > len(new):
            kind, data = entry.whole, new
        kind[name] = data
    return entry


def base(ver: int, snapshot: Snapshot) -> Entry:
    return Entry(ver, True, whole=snapshot.pieces())


def seal(entry: Entry) -> bytes:
    frame = frames.compress(_pack(entry))
    return xxh3_64_digest(frame) + frame


def unseal(sealed: bytes | None) -> Entry:
    """Raises Damaged."""
    if sealed is None or xxh3_64_digest(frame := sealed[_SEAL_BYTES:]) != sealed[:_SEAL_BYTES]:
        raise Damaged
    return _unpack(frames.decompress(frame))
