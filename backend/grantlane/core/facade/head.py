"""What a realm's row says, apart from the save itself. Each field is a column of `saves`."""

from bisect import bisect_left
from datetime import datetime

from msgspec import Struct


class Head(Struct, frozen=True, gc=False):
    """The defaults are a new realm."""

    ver: int = 0
    generation: int = 1
    # None when no client holds the realm. `epoch_why` is what last changed it.
    epoch: str | None = None
    epoch_why: str = "new"
    saved_at: datetime | None = None
    # The last write's key, content and answer, for its replay. None after a server-side write.
    write_id: str | None = None
    write_digest: bytes | None = None
    write_pending: int = 0
    # A copy of the ack in the stored save, with `ack_also` sorted and above `ack_through`.
    ack_through: int = 0
    ack_also: list[int] = []
    # A reset closed every grant up to here.
    closed_through: int = 0
    # Game.fingerprint when the save was written.
    rules: int = 0
    # The client's own number for the shape of its save.
    schema: int = 0
    # True until the first save under "server" authority, which alone may bring items of its own.
    may_adopt: bool = True
    # When history last took a timed copy, and of which version.
    kept_at: datetime | None = None
    kept_ver: int = 0
    # Two numbers for each time the database was lost: the `ver` in the backup, and the account's new floor.
    lost: list[int] = []

    @property
    def next_ver(self) -> int:
        return max([self.ver, *self.lost]) + 1

    @property
    def next_generation(self) -> int:
        """A restore keeps the backup's generation, so that no client seems older than it is.

        It is the next reset that leaps over those which the lost database may have begun.
        """
        return max([self.generation, *self.lost]) + 1

    @property
    def settled_through(self) -> int:
        return max(self.ack_through, self.closed_through)

    def awaits(self, seq: int) -> bool:
        """Whether the stored save has yet to ack this grant."""
        place = bisect_left(self.ack_also, seq)
        return seq > self.settled_through and self.ack_also[place : place + 1] != [seq]

    def reopens(self, old: "Head") -> bool:
        """Whether it may await a grant that `old` did not."""
        return self.settled_through < old.settled_through or (
            self.ack_also != old.ack_also
            and any(map(self.awaits, set(old.ack_also).difference(self.ack_also)))
        )
