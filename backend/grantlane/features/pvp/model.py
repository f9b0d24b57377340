"""The rows of `pvp_tickets` and `pvp_matches`.

Locks are taken in one order: accounts by id, then the match, then its tickets. Pairing takes only queued tickets, and
waits for none.
"""

from datetime import datetime
from hashlib import blake2s
from typing import Literal
from uuid import UUID

from asyncpg import Record
from msgspec import Struct, field

Status = Literal["queued", "ready_check", "matched", "done", "cancelled", "expired"]
Result = Literal["win", "loss", "draw"]
Ending = Literal[
    "agreed", "conceded", "disputed", "overruled", "judged", "late", "silence", "abandoned", "dodged"
]

ACTIVE = ("queued", "ready_check", "matched")


class Ticket(Struct):
    """An account has one row for each queue. A new ticket takes the last one's place, and keeps its dodges."""

    # The `request_id` that made it.
    id: str
    status: Status
    rating: float
    queued_at: datetime
    lease_until: datetime
    match_id: UUID | None
    dodges: int
    barred_until: datetime | None


class Match(Struct):
    """Each list has one value for each side."""

    id: UUID
    queue: str
    players: list[UUID]
    state: Literal["ready_check", "playing", "ended"]
    made_at: datetime
    # When it next needs looking at. None once it has ended.
    deadline: datetime | None
    # Whether the player has been shown the ready check.
    told: list[bool] = field(default_factory=lambda: [False, False])
    accepted: list[bool] = field(default_factory=lambda: [False, False])
    # When the player will have been silent for too long.
    due: list[datetime] = field(default_factory=list)
    reports: list[Result | None] = field(default_factory=lambda: [None, None])
    # How many turns each has sent.
    turns: list[int] = field(default_factory=lambda: [0, 0])
    ending: Ending | None = None
    # The first player's: 1, 0.5 or 0. None if no rating moved.
    score: float | None = None
    changes: list[int] = field(default_factory=lambda: [0, 0])
    # Whether `judge_match` decides it. If so, it may have put one side on the clock.
    judged: bool = False
    to_move: int | None = None
    move_due: datetime | None = None

    @property
    def seed(self) -> str:
        return blake2s(self.id.bytes, digest_size=16).hexdigest()


class Look(Struct):
    """A ticket and its match, at one moment of the database's clock."""

    now: datetime
    ticket: Ticket | None
    match: Match | None

    @classmethod
    def of(cls, row: Record | None) -> "Look":
        assert row is not None
        now, *values = row
        ticket, match = values[: len(Ticket.__struct_fields__)], values[len(Ticket.__struct_fields__) :]
        return cls(now, Ticket(*ticket) if ticket[0] else None, Match(*match) if match[0] else None)
