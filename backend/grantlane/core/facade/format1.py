"""Read a row of format 1, which held the whole save itself. The first use of such a realm converts it."""

from collections.abc import Iterable

import msgspec
from asyncpg import Record

from grantlane.base.document import frames
from grantlane.base.document.layout import Branch
from grantlane.base.document.model import Document, Texts, Unloaded
from grantlane.core.facade.snapshot import Damaged, Snapshot

_frames = msgspec.msgpack.Decoder(dict[str, bytes]).decode


def snapshot(row: Record, parts: Iterable[bytes] = ()) -> Snapshot:
    """The frames are those of the row, in its `base` and `overlay`, unless `parts` are given. Raises Damaged."""
    try:
        document = Document(
            msgspec.msgpack.decode(row["layout"], type=Branch),
            msgspec.msgpack.decode(row["key_marks"], type=dict[int, bytes]),
            Texts(),
        )
        for frame in (
            parts or ((_frames(row["base"]) if row["base"] else {}) | _frames(row["overlay"])).values()
        ):
            document.texts.learn(frames.decompress(frame))
        document.text()
    except (msgspec.DecodeError, frames.BadFrame, Unloaded):
        raise Damaged from None
    return Snapshot().then(document)
