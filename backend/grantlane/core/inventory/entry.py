"""An item as grants show it, and as the item table knows it."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from grantlane.config import model as game
from grantlane.core.facade import Head
from grantlane.platform.web.fields import JsonObject


class Item(Struct):
    """`id`, `name`, `lane`, `tier` and `grade` are null for an item that the server did not mint.

    An item that is offered again also has `state`, the object as the save last held it, and `place`, the
    bag or slot that it was in.
    """

    uid: str
    id: str | None
    name: str | None
    lane: str | None
    tier: int | None
    grade: str | None
    origin: dict[str, Any]
    attrs: dict[str, Any]
    place: str | UnsetType = UNSET
    state: JsonObject | UnsetType = UNSET

    @property
    def label(self) -> str:
        return self.name or self.uid


class Entry(Struct):
    """A row of `items`, after its account and realm."""

    uid: str
    # The Item as JSON, as it was minted or first seen.
    item: str
    minted: bool
    # Final.
    dead: bool = False
    # How many times the stored save holds it.
    copies: int = 0
    # The tomb: why it is gone and since when. None while it is held or on its way.
    reason: str | None = None
    gone_at: datetime | None = None
    # The client's bytes and their place, from when it last left the save.
    state: bytes | None = None
    place: str | None = None
    # The `seq` of every grant that carries it, and of every correction that names it.
    offers: list[int] = []
    fixes: list[int] = []
    live_fixes: int = 0
    dead_fixes: int = 0
    # That of its grant, until it arrives or the grant is acked.
    expires_at: datetime | None = None

    @classmethod
    def of(cls, item: Item, *, minted: bool) -> "Entry":
        return cls(item.uid, msgspec.json.encode(item).decode(), minted)

    def as_item(self) -> Item:
        return _decode(self.item)

    def as_offered(self) -> Item:
        item = self.as_item()
        if self.state is not None:
            item.state = msgspec.Raw(self.state)
        if self.place is not None:
            item.place = self.place
        return item

    def as_minted(self) -> game.Item | None:
        """None if the server did not mint it. Nothing that a client did to the item shows here."""
        item = self.as_item()
        if item.id is None:
            return None
        return game.Item(
            item.id, item.name or "", item.lane or "", item.tier or 0, item.grade or "", item.attrs
        )

    def has_expired(self, now: datetime) -> bool:
        return self.expires_at is not None and self.expires_at <= now

    def is_on_its_way(self, head: Head, now: datetime) -> bool:
        """Whether the save lacks it, and a pending grant carries it."""
        return not (self.dead or self.copies or self.has_expired(now)) and any(map(head.awaits, self.offers))

    def kill(self, reason: str, now: datetime) -> None:
        self.dead, self.reason, self.gone_at = True, reason, now


_decode = msgspec.json.Decoder(Item).decode
