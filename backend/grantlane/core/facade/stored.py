"""A realm in memory: its head, its save, and where its journal stands."""

from datetime import datetime

from msgspec import Raw, Struct, field

from grantlane.base.document.model import Document
from grantlane.core.facade.head import Head
from grantlane.core.facade.snapshot import Snapshot

# What shows that a row is still the one that was read. `ver` alone would not, after a database fails over
# to a replica that had not caught up.
RealmVersion = tuple[int, str | None, datetime | None, bytes]


class Stored(Struct):
    """The defaults are a realm that has no row yet."""

    head: Head = field(default_factory=Head)
    exists: bool = False
    snapshot: Snapshot = field(default_factory=Snapshot)
    # The version whose base the journal builds on, and how near that journal is to a fold.
    base_ver: int = 0
    load: int = 0
    # The last version that changed each piece, of those changed since the base.
    touched: dict[str, int] = {}
    # The bytes of all the journal's rows, those before the base included. Only `commit` fills it in.
    weight: int = 0

    @property
    def document(self) -> Document | None:
        """None in a new realm and after a reset."""
        return self.snapshot.document

    @property
    def size(self) -> int:
        return self.snapshot.size

    @property
    def standing(self) -> RealmVersion:
        return self.head.ver, self.head.epoch, self.head.saved_at, self.snapshot.checksum

    def data(self) -> Raw:
        return Raw(self.document.text() if self.document else b"null")
