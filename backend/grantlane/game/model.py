"""What a game is, once its folder has been read and checked. The defaults are an empty game.toml."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from grantlane.document.pointer import Path

# JavaScript reads integers exactly up to here, so no amount, balance, `ver` or `seq` goes past it.
MAX_INTEGER = 2**53 - 1

# Parts, encounters, drop tables, currencies and claim reasons. Python's `$` lets a final newline through,
# and `\Z` means something else to the JavaScript that reads the OpenAPI schema, hence the lookahead.
NAME_PATTERN = r"^[A-Za-z0-9_.:-]{1,64}(?!\n)$"


@dataclass(frozen=True)
class Item:
    """A row of items.csv. `attrs` holds the columns beyond the five that every game has."""

    id: str
    name: str
    lane: str
    tier: int
    grade: str
    attrs: Mapping[str, str | int | float | bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Descriptor:
    """Picks out rows of items.csv. A field that is None matches every row."""

    id: str | None = None
    lane: str | None = None
    tier: int | None = None
    grade: str | None = None

    def matches(self, item: Item) -> bool:
        return (
            self.id in (None, item.id)
            and self.lane in (None, item.lane)
            and self.tier in (None, item.tier)
            and self.grade in (None, item.grade)
        )


@dataclass(frozen=True)
class SaveRules:
    grow_only: tuple[Path, ...] = ()
    summary: tuple[Path, ...] = ()
    ack: Path = ("grantAck",)
    parts: Mapping[str, tuple[Path, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class InventoryRules:
    authority: Literal["server", "mirror"]
    bags: tuple[Path, ...] = ()
    slots: tuple[Path, ...] = ()
    uid: str = "uid"


@dataclass(frozen=True)
class Limits:
    save_bytes: int = 16_000_000
    requests_per_second: float = 20
    logins_per_minute: float = 60
    realms: int = 8
    # A busy honest player, who saves every second and wins every two, writes a fifth of these rows.
    write_rows_per_minute: int = 3000
    write_bytes_per_minute: int = 50_000_000


@dataclass(frozen=True)
class Currency:
    account_wide: bool = False


@dataclass(frozen=True)
class Drop:
    """One line of a drop table. With no item, currency or extra it is a blank."""

    weight: float = 1
    item: Descriptor | None = None
    count: int = 1
    # Each currency's lowest and highest amount, both included.
    currency: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    extra: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class DropTable:
    """Each of `rolls` picks one of `entries`, by weight."""

    entries: tuple[Drop, ...]
    rolls: int = 1


@dataclass(frozen=True)
class Encounter:
    # The shortest time that an honest win takes: what it costs the chain's time bank.
    seconds: float = 5
    # What it costs the account's spawn budget.
    spawns: int = 1
    # The stored save must hold at least this number at each path.
    requires: Mapping[Path, int | float] = field(default_factory=dict)
    # Names of drop tables, all of which are rolled.
    drops: tuple[str, ...] = ()
    # Rolled in place of `drops` on a realm's first credited win.
    first_drops: tuple[str, ...] = ()


@dataclass(frozen=True)
class BattleRules:
    # How much unspent time a chain can hold.
    bank_seconds: float = 300
    spawns_per_hour: float = 1800
    # How many unspent spawns an account can hold.
    spawn_burst: int = 300


@dataclass(frozen=True)
class Payout:
    """What a claim pays for an item that `item` matches."""

    item: Descriptor
    currency: Mapping[str, int]


@dataclass(frozen=True)
class Game:
    save: SaveRules = SaveRules()
    inventory: InventoryRules | None = None
    limits: Limits = Limits()
    items: Mapping[str, Item] = field(default_factory=dict)
    # Only the currencies that game.toml declares. Any other name belongs to its realm.
    currencies: Mapping[str, Currency] = field(default_factory=dict)
    battle: BattleRules = BattleRules()
    encounters: Mapping[str, Encounter] = field(default_factory=dict)
    drops: Mapping[str, DropTable] = field(default_factory=dict)
    # By the claim's reason. The first payout that matches the item is paid.
    claims: Mapping[str, tuple[Payout, ...]] = field(default_factory=dict)

    def candidates(self, descriptor: Descriptor) -> list[Item]:
        if descriptor in self._candidates:
            return self._candidates[descriptor]
        found = [item for item in self.items.values() if descriptor.matches(item)]
        if found:  # only so many descriptors match something, so this stays bounded
            self._candidates[descriptor] = found
        return found

    @cached_property
    def _candidates(self) -> dict[Descriptor, list[Item]]:
        return {}

    @cached_property
    def fingerprint(self) -> int:
        """Of the rules by which a save is cut and read. A save stored under others is read afresh."""
        items = self.inventory and (
            self.inventory.authority,
            self.inventory.bags,
            self.inventory.slots,
            self.inventory.uid,
        )
        return zlib.crc32(ascii((self.save.ack, sorted(self.save.parts.items()), items)).encode())
