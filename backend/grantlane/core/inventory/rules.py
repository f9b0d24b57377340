"""What a write means for one uid. Items never refuse a save: they are corrected through the grant lane."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from grantlane.base.document.pointer import spell
from grantlane.base.document.text import unshield
from grantlane.base.errors import printable
from grantlane.core.facade import Head
from grantlane.core.inventory.entry import Entry, Item
from grantlane.core.inventory.scan import Sighting

# A client that ignores this many corrections of one uid will ignore the next.
MAX_FIXES = 3
MISSING = "missing"
FORGED = "forged"
EXPIRED = "expired"


@dataclass(slots=True)
class Review:
    """Judges the uids of one write, and gathers their corrections, which travel as the grant `seq`."""

    server_authority: bool
    # The realm as it stands after the write.
    head: Head
    seq: int
    now: datetime
    # Under "server": whether a uid that was never minted is one that the player had before.
    brought_along: Callable[[str], bool] = lambda _: False
    removes: list[str] = field(default_factory=list)
    offers: list[Entry] = field(default_factory=list)
    # The `seq` of each expiring grant that one of its items shows to have been applied.
    delivered: set[int] = field(default_factory=set)
    # The uids behind each kind of flag.
    doubts: dict[str, list[str]] = field(default_factory=dict)

    def is_forged(self, uid: str) -> bool:
        """Of one that the table lacks."""
        return self.server_authority and not self.brought_along(uid)

    def remove_unrecorded(self, uid: str) -> None:
        self.removes.append(uid)
        self.doubts.setdefault("item_forged", []).append(uid)

    def first_seen(self, uid: str, sighting: Sighting, *, forged: bool) -> Entry:
        source = FORGED if forged else "adopted"
        entry = Entry.of(
            Item(uid, None, None, None, None, None, {"source": source, "at": self.now}, {}), minted=False
        )
        if forged:
            entry.kill(FORGED, self.now)
            keep_state(entry, sighting)
        elif self.server_authority:
            self._doubt("items_adopted", entry)
        return entry

    def needs_a_copy(self, entry: Entry) -> bool:
        """Whether `judge` has to be shown one of the copies in the save."""
        return not entry.dead and entry.copies > 1 and (entry.minted or self.server_authority)

    def judge(self, entry: Entry, copy: Sighting | None) -> None:
        """`entry.copies` is already that of the new save."""
        if entry.dead:
            if entry.copies:
                # A claim's reason is the client's own word, which may be this one too.
                forged = entry.reason == FORGED and not entry.minted
                self._doubt("item_forged" if forged else "item_dead", entry)
                self._correct(entry, remove=True, offer=False)
        elif entry.copies:
            if entry.expires_at:
                self.delivered.update(entry.offers)
            entry.reason = entry.gone_at = entry.state = entry.place = entry.expires_at = None
            if self.needs_a_copy(entry):
                assert copy is not None
                keep_state(entry, copy)
                self._doubt("item_duplicated", entry)
                self._correct(entry, remove=True, offer=True)
        elif entry.has_expired(self.now):
            # A client's ack passes over a grant that it was never offered, and that is no loss.
            entry.reason, entry.gone_at = EXPIRED, entry.expires_at
        elif not any(map(self.head.awaits, entry.offers)):
            entry.expires_at = None
            if entry.reason is None:
                entry.reason, entry.gone_at = MISSING, self.now
            self._doubt("item_missing", entry)
            if self.server_authority:
                self._correct(entry, remove=False, offer=True)

    def _correct(self, entry: Entry, *, remove: bool, offer: bool) -> None:
        if any(map(self.head.awaits, entry.fixes)):
            return
        if (entry.dead_fixes if entry.dead else entry.live_fixes) >= MAX_FIXES:
            self._doubt("corrections_spent", entry)
            return
        if entry.dead:
            entry.dead_fixes += 1
        else:
            entry.live_fixes += 1
        entry.fixes = [*entry.fixes, self.seq]
        if remove:
            self.removes.append(entry.uid)
        if offer:
            entry.offers = [*entry.offers, self.seq]
            self.offers.append(entry)

    def _doubt(self, kind: str, entry: Entry) -> None:
        self.doubts.setdefault(kind, []).append(entry.uid)


def keep_state(entry: Entry, sighting: Sighting) -> None:
    entry.state = unshield(sighting.state)
    entry.place = printable(spell(sighting.place))
