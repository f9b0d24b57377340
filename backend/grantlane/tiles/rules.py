"""A tile's heat and price, and whether a player may have it."""

import math
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal
from uuid import UUID

from msgspec import Struct

from grantlane.game.model import Tiles
from grantlane.heat import EPOCH, Decay

Why = Literal["frozen", "reserved", "yours", "not_yours", "too_soon"]


class Row(Struct):
    """Of the table `tiles`. The defaults are a tile that has never been used."""

    tile: int
    holder: UUID | None = None
    key: float | None = None
    half_life_days: float = 1
    epoch: datetime = EPOCH
    frozen: bool = False
    lessee: UUID | None = None
    leased_until: datetime | None = None

    def heat(self, now: datetime) -> Decimal:
        if self.key is None:
            return Decimal(0)
        return Decay(self.half_life_days, self.epoch).value(Decimal(self.key), now)

    def add_heat(self, rules: Tiles, amount: int, now: datetime) -> None:
        self.half_life_days = rules.half_life_days
        key = None if self.key is None else Decimal(self.key)
        self.key = float(Decay(self.half_life_days, self.epoch).add(key, Decimal(amount), now))

    def lease(self, clock: datetime) -> datetime | None:
        """When the lease in force ends. `clock` is the database's."""
        return self.leased_until if self.leased_until and self.leased_until > clock else None


class Obstacle(Struct):
    """`retry_at` is null if waiting will not help."""

    tile: int
    why: Why
    retry_at: datetime | None = None


def price(rules: Tiles, row: Row, now: datetime) -> int:
    return max(rules.floor, math.ceil(Decimal(repr(rules.markup)) * row.heat(now)))


def obstacle(row: Row, account: UUID, clock: datetime, *, to_heat: bool = False) -> Obstacle | None:
    """A lease also holds off the holder's heat, so that a reserved price can only fall."""
    if row.frozen:
        return Obstacle(row.tile, "frozen")
    if (row.holder == account) != to_heat:
        return Obstacle(row.tile, "not_yours" if to_heat else "yours")
    if row.lease(clock) and row.lessee != account:
        return Obstacle(row.tile, "reserved", row.leased_until)
    return None


def too_soon(rules: Tiles, row: Row, account: UUID, clock: datetime) -> Obstacle | None:
    """Else one account could keep a tile from everybody for nothing, by reserving it again and again."""
    if row.lessee == account and row.leased_until:
        again = row.leased_until + timedelta(seconds=rules.lease_seconds)
        return Obstacle(row.tile, "too_soon", again) if clock < again else None
    return None
