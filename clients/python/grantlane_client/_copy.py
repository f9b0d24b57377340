"""All that a device knows of one realm of one account. It is stored whole, so a crash cannot tear it."""

import json
from dataclasses import dataclass, field
from typing import Any, NotRequired, Self, TypedDict

from grantlane_client._json import encode
from grantlane_client._lineage import new_writer
from grantlane_client._store import Store


class Claim(TypedDict):
    uid: str
    reason: str


class Flight(TypedDict):
    """A save that has been sent, and not answered."""

    write_id: str
    claims: list[Claim]
    force: bool


class Write(TypedDict):
    """A keyed write. Its epoch is added as it is sent."""

    id: str
    path: str
    body: dict[str, Any]
    # It was sent ahead of its turn, so it may have landed, and its content is fixed.
    overtook: NotRequired[bool]
    # How a battle has been sent again, after each budget declined it.
    rechained: NotRequired[bool]
    tries: NotRequired[int]


# Each is as large as a save, so each has a row of its own, which is written only when it changes.
_TEXTS = ("state", "base", "spelled", "sent", "blank")


@dataclass
class Copy:
    # The game's state when last seen, ack included.
    state: str = ""
    # The stored save at `ver`. With none, the next save is whole.
    base: str | None = None
    # What the server holds, where another client spelled it otherwise than `base` does.
    spelled: str | None = None
    # The state that `flight` carries.
    sent: str | None = None
    # The new game that this copy began as, until it has met a stored save.
    blank: str | None = None
    # These two are None until the realm has been opened.
    account: str | None = None
    generation: int | None = None
    ver: int = 0
    schema: int = 0
    writer: str = field(default_factory=new_writer)
    lineage: list[str] = field(default_factory=list)
    # A deletion was sent, so if the account is found gone, its progress is not to be saved anew.
    deleting: bool = False
    # By the device's clock, which is only ever compared with itself.
    played_at: float = 0
    claims: list[Claim] = field(default_factory=list)
    force: bool = False
    flight: Flight | None = None
    outbox: list[Write] = field(default_factory=list)

    @classmethod
    def load(cls, store: Store, name: str) -> Self | None:
        if (head := store.get(f"{name}/head")) is None:
            return None
        return cls(**json.loads(head), **{each: store.get(f"{name}/{each}") for each in _TEXTS})  # type: ignore[arg-type]

    def put(self, store: Store, name: str) -> None:
        head = dict(vars(self))
        for each in _TEXTS:
            store.put(f"{name}/{each}", head.pop(each))
        store.put(f"{name}/head", encode(head))

    @property
    def is_stored(self) -> bool:
        return self.state == self.base and not (self.claims or self.flight)

    @property
    def has_progress(self) -> bool:
        return not self.is_stored and (self.state != self.blank or self.force)

    def landed(self, ver: int) -> None:
        self.base, self.spelled, self.ver, self.blank = self.sent, None, ver, None
        self.flight = self.sent = None

    def did_not_land(self) -> None:
        """The next save carries what this one did."""
        if self.flight:
            self.claims = self.flight["claims"] + self.claims
            self.force |= self.flight["force"]
        self.flight = self.sent = None
