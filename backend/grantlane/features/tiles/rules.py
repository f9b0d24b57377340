"""A tile's heat and price, and whether a player may have it."""

import math
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal
from uuid import UUID

from msgspec import Struct

from grantlane.base.heat import EPOCH, Decay
from grantlane.clock import LONG_AGO, is_ahead
from grantlane.features.tiles.section import Tiles

Why = Literal["frozen", "reserved", "yours", "not_yours", "too_soon"]

_LEASES_IN_A_ROW = 2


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
    # How many leases there have been with no rest between.
    leases: int = 0
    heated_at: datetime = LONG_AGO

    def heat(self, now: datetime) -> Decimal:
        """A server whose clock is behind must not find more than was paid."""
        if self.key is None:
            return Decimal(0)
        return Decay(self.half_life_days, self.epoch).value(Decimal(self.key), max(now, self.heated_at))

    def add_heat(self, rules: Tiles, amount: int, now: datetime) -> None:
        self.half_life_days, self.heated_at = rules.half_life_days, max(now, self.heated_at)
        key = None if self.key is None else Decimal(self.key)
        self.key = float(Decay(self.half_life_days, self.epoch).add(key, Decimal(amount), self.heated_at))

    def lease(self, clock: datetime) -> datetime | None:
        """When the lease in force ends. `clock` is the database's."""
        return until if (until := self.lease_end(clock)) > clock else None

    def lease_end(self, clock: datetime) -> datetime:
        """Of the last lease. None lasts as long as SKEW, so one that ends later was given on a wrong clock."""
        return self.leased_until if self.leased_until and not is_ahead(self.leased_until, clock) else LONG_AGO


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


def too_soon(rules: Tiles, row: Row, clock: datetime) -> Obstacle | None:
    """Else a few accounts could keep a tile from everybody for nothing, by reserving it in turn."""
    if (
        row.leases >= _LEASES_IN_A_ROW
        and not row.lease(clock)
        and (rested := _rested_at(rules, row, clock)) > clock
    ):
        return Obstacle(row.tile, "too_soon", rested)
    return None


def reserve(rules: Tiles, row: Row, account: UUID, clock: datetime) -> None:
    """A lease that the account already has on it is not lengthened."""
    if not row.lease(clock):
        row.leases = row.leases + 1 if _rested_at(rules, row, clock) > clock else 1
        row.lessee, row.leased_until = account, clock + timedelta(seconds=rules.lease_seconds)


def _rested_at(rules: Tiles, row: Row, clock: datetime) -> datetime:
    return row.lease_end(clock) + timedelta(seconds=rules.lease_seconds)
