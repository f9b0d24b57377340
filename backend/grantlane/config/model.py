"""What a game is, once its folder has been read and checked. The defaults are an empty game.toml."""

import pathlib
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Literal

from grantlane.base.document.pointer import Path
from grantlane.config.hooks import Hooks, load_hooks

# JavaScript reads integers exactly up to here, so no amount, balance, `ver` or `seq` goes past it.
MAX_INTEGER = 2**53 - 1

# Parts, encounters, drop tables, currencies and claim reasons. Python's `$` lets a final newline through,
# and `\Z` means something else to the JavaScript that reads the OpenAPI schema, hence the lookahead.
NAME_PATTERN = r"^[A-Za-z0-9_.:-]{1,64}(?!\n)$"

# The arena's ladder, among those of the live queues.
ARENA = "arena"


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
    # By counter: paths that may fall only in a save in which that counter rises. A counter only grows.
    prestige: Mapping[Path, tuple[Path, ...]] = field(default_factory=dict)
    # Where the save has the name that other players see.
    name: Path | None = None
    # For how long every version can be had again, unless a realm's versions outgrow these megabytes first.
    rewind_hours: int = 24
    rewind_mb: int = 50


@dataclass(frozen=True)
class InventoryRules:
    authority: Literal["server", "mirror"]
    bags: tuple[Path, ...] = ()
    slots: tuple[Path, ...] = ()
    uid: str = "uid"
    # Under "server": a realm's first save may bring its own items, if they date from before this.
    adopt_until: datetime | None = None


@dataclass(frozen=True)
class Limits:
    save_bytes: int = 16_000_000
    requests_per_second: float = 20
    logins_per_minute: float = 60
    realms: int = 8
    # A busy honest player, who saves every second and wins every two, writes a fifth of these rows.
    write_rows_per_minute: int = 3000
    write_bytes_per_minute: int = 50_000_000
    # Of work on saves and bodies. A real save of 165 KB takes 2, and the largest takes some 100 to load or change.
    cpu_ms_per_minute: int = 3000


@dataclass(frozen=True)
class Currency:
    account_wide: bool = False
    # Only a payment credits it. It is always account-wide.
    premium: bool = False
    # Where the save keeps a copy of the balance, which the reconcile sweep corrects.
    mirror: Path | None = None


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


Stats = Mapping[str, int]


@dataclass(frozen=True)
class Foe:
    id: str
    stats: Stats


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
    # With any, the server fights the battle itself, and the client's `won` means nothing.
    foes: tuple[Foe, ...] = ()
    tactics: Mapping[str, object] = field(default_factory=dict)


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
class Gives:
    """What a starter grant, a purchase or a named reward holds."""

    # One item for each descriptor.
    items: tuple[Descriptor, ...] = ()
    currency: Mapping[str, int] = field(default_factory=dict)
    extra: Mapping[str, object] = field(default_factory=dict)
    # Names of drop tables, all of which are rolled as well.
    drops: tuple[str, ...] = ()


# Each turns at midnight UTC: a week on Monday, a month on its first day.
Period = Literal["day", "week", "month"]
# What a stock or a reward is counted for. A realm's count starts again when the realm is reset.
Scope = Literal["account", "realm"]


@dataclass(frozen=True)
class Offer:
    price: Mapping[str, int]
    gives: Gives
    # How many one player may buy, ever or in each `every`. None is no limit.
    stock: int | None = None
    every: Period | None = None
    per: Scope = "account"
    requires: Mapping[Path, int | float] = field(default_factory=dict)


@dataclass(frozen=True)
class Offline:
    """The reward is paid once for each `seconds` away, of which at most `cap` seconds count."""

    seconds: int
    cap: int


@dataclass(frozen=True)
class NamedReward:
    """At most one of `every`, `cooldown` and `offline` is set. With none, it is paid once."""

    gives: Gives
    every: Period | None = None
    cooldown: int | None = None
    offline: Offline | None = None
    per: Scope = "realm"
    requires: Mapping[Path, int | float] = field(default_factory=dict)
    # Seconds after which its grant is no longer offered.
    expires_in: int | None = None


@dataclass(frozen=True)
class Choice:
    item: Descriptor
    weight: float = 1


@dataclass(frozen=True)
class Hatch:
    egg: Descriptor
    # One is picked, by weight.
    gives: tuple[Choice, ...]


@dataclass(frozen=True)
class Breed:
    # The two parents match these, in either order.
    parents: tuple[Descriptor, Descriptor]
    seconds: int
    gives: tuple[Choice, ...]
    price: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Season:
    """Seasons follow one another without a gap, before `start` too. Each turns at midnight UTC."""

    start: date = date(2026, 1, 5)
    days: int = 28


BoardKind = Literal["best", "latest", "sum", "average", "heat"]
Span = Literal["day", "week", "month", "season", "all"]


@dataclass(frozen=True)
class Prize:
    """For the places down to `top` that no earlier prize covers."""

    top: int
    gives: Gives


@dataclass(frozen=True)
class Board:
    kind: BoardKind
    ascending: bool = False
    period: Span = "all"
    # How many past periods stay readable.
    keep: int = 4
    # What a credited win of each encounter scores.
    battles: Mapping[str, int | float] = field(default_factory=dict)
    path: Path | None = None
    client: bool = False
    # "arena", or a queue, whose rating it shows.
    rating: str | None = None
    # What a save or a client may score.
    least: int | float | None = None
    most: int | float | None = None
    # An average counts `prior` as `weight` scores.
    prior: int | float = 0
    weight: int | float = 0
    half_life_days: int | float = 3
    rewards: tuple[Prize, ...] = ()


@dataclass(frozen=True)
class Tiles:
    count: int = 1000
    currency: str = "gold"
    half_life_days: int | float = 3
    # Taking a tile costs its heat times `markup`, and at least `floor`.
    markup: int | float = 1.5
    floor: int = 10
    lease_seconds: int = 30


@dataclass(frozen=True)
class RatingRules:
    # Glicko-2's limit on how fast volatility moves.
    tau: int | float = 0.5
    # Deviation grows by one rating period for each of these without a game.
    period_days: int | float = 1
    # A season ends with floor + keep * (rating - floor).
    floor: int | float = 1500
    keep: int | float = 0.5


@dataclass(frozen=True)
class Queue:
    # How far from its own rating a ticket takes an opponent: at first, and more for each second of waiting.
    band: int | float = 100
    band_per_second: int | float = 10
    lease_seconds: int | float = 15
    ready_seconds: int | float = 15
    # For a first dodge. It doubles with each one after.
    penalty_seconds: int | float = 10
    silence_seconds: int | float = 60
    match_seconds: int | float = 3600
    # For the side that `judge_match` says is to move.
    turn_seconds: int | float = 60


@dataclass(frozen=True)
class Saved:
    """Stats for each point of a number in the save, of which at most `most` count."""

    most: int
    stats: Stats


@dataclass(frozen=True)
class Fighters:
    """How a stored save becomes a team. `gear` and `unit_saved` have paths inside a unit."""

    team: Path
    size: int = 5
    realm: str = "main"
    tactics: Path | None = None
    turns: int = 30
    # What a unit that is an item must be, and what each slot may hold.
    unit: Descriptor = Descriptor()
    gear: Mapping[Path, Descriptor] = field(default_factory=dict)
    base: Stats = field(default_factory=lambda: {"health": 100, "attack": 10, "defence": 0, "speed": 10})
    # By column of items.csv: stats for each point of it, on the unit and on its gear.
    attrs: Mapping[str, Stats] = field(default_factory=dict)
    saved: Mapping[Path, Saved] = field(default_factory=dict)
    unit_saved: Mapping[Path, Saved] = field(default_factory=dict)


@dataclass(frozen=True)
class Threshold:
    rating: int
    gives: Gives


@dataclass(frozen=True)
class Arena:
    tickets: int = 5
    ticket_seconds: int = 3600
    fight_seconds: int = 300
    opponents: int = 5
    # Opponents are drawn from within `band` of the attacker, and one from up to `tail` below that.
    band: int = 300
    tail: int = 400
    # Highest first.
    rewards: tuple[Threshold, ...] = ()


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
    starter: Gives | None = None
    shop: Mapping[str, Offer] = field(default_factory=dict)
    rewards: Mapping[str, NamedReward] = field(default_factory=dict)
    # Of each, the first that matches applies.
    hatch: tuple[Hatch, ...] = ()
    breed: tuple[Breed, ...] = ()
    season: Season = Season()
    boards: Mapping[str, Board] = field(default_factory=dict)
    tiles: Tiles | None = None
    rating: RatingRules = RatingRules()
    pvp: Mapping[str, Queue] = field(default_factory=dict)
    fighters: Fighters | None = None
    arena: Arena | None = None
    # The text of rules.py. Text can be handed to a worker process, and functions cannot.
    rules_source: str = ""
    # The folder that is served at /, if the game has one.
    public: pathlib.Path | None = field(default=None, compare=False)

    @cached_property
    def hooks(self) -> Hooks:
        return load_hooks(self.rules_source)

    @cached_property
    def mirrors(self) -> Mapping[str, Path]:
        return {name: each.mirror for name, each in self.currencies.items() if each.mirror}

    @cached_property
    def watched(self) -> tuple[Path, ...]:
        """The paths whose changes other features act on."""
        paths = [self.save.name, *(board.path for board in self.boards.values())]
        return tuple(dict.fromkeys(filter(None, paths)))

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
        scored = sorted(
            (name, each.path, each.kind, each.ascending, each.period)
            for name, each in self.boards.items()
            if each.path
        )
        rules = (self.save.ack, sorted(self.save.parts.items()), items, self.save.name, scored)
        return zlib.crc32(ascii(rules).encode())
