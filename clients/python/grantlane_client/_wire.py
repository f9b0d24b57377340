"""What the server sends, spelled as it spells it. Times are RFC 3339, on the server's clock."""

from typing import Any, Literal, NotRequired, TypedDict

Uid = str | int
Amounts = dict[str, int]
LoginKind = Literal["device", "email", "jwt", "recovery", "steam"]


class Player(TypedDict):
    account_id: str
    # What their save has at `[save] name`.
    name: str | None


class Rating(TypedDict):
    rating: int
    deviation: int
    games: int
    wins: int


class Unit(TypedDict):
    id: str | None
    stats: dict[str, int]
    gear: list[str]


class Team(TypedDict):
    units: list[Unit]
    tactics: dict[str, Any]


class Replay(TypedDict):
    attacker: Team
    defender: Team
    seed: str
    turns: int
    actions: list[dict[str, Any]]
    autoplay: bool


class Item(TypedDict):
    uid: str
    id: str
    name: str
    lane: str
    tier: int
    grade: str
    attrs: dict[str, Any]
    origin: dict[str, Any]
    # Of an item that is offered again: the object that the save last held, and where.
    state: NotRequired[dict[str, Any]]
    place: NotRequired[str]


class Grant(TypedDict):
    seq: int
    gid: str
    source: str
    items: list[Item]
    removes: list[str]
    # Already in the wallet: for display only.
    currency: Amounts
    extra: dict[str, Any]
    expires_at: NotRequired[str]


class BattleResult(TypedDict):
    credited: bool
    reason: Literal["lost", "locked", "rate_cap", "spawn_budget"] | None
    grant: Grant | None
    # Only of an encounter that the server fights.
    replay: NotRequired[Replay]
    events: NotRequired[list[dict[str, Any]]]


class Offer(TypedDict):
    price: Amounts
    left: int | None
    restocks_at: str | None
    locked: bool


class Reward(TypedDict):
    ready: bool
    ready_at: str | None
    locked: bool
    claimed: int
    seconds: int | None


class Quote(TypedDict):
    price: Amounts
    seconds: int


class Breeding(TypedDict):
    id: str
    parents: list[str]
    ready_at: str


class LedgerEntry(TypedDict):
    entry: int
    currency: str
    amount: int
    balance: int
    source: str
    gid: str
    at: str


class LedgerPage(TypedDict):
    entries: list[LedgerEntry]
    more: bool


class Realm(TypedDict):
    realm: str
    ver: int
    generation: int
    saved_at: str | None
    bytes: int


class Me(TypedDict):
    account_id: str
    created_at: str
    server_time: str
    logins: list[LoginKind]
    realms: list[Realm]
    limits: dict[str, int]


class ExportPage(TypedDict):
    account_id: str
    exported_at: str
    tables: dict[str, list[Any]]
    next: int | None


class Inventory(TypedDict):
    bags: list[str]
    slots: list[str]
    uid: str


class Shape(TypedDict):
    """What a client needs of game.toml."""

    ack: str
    summary: list[str]
    inventory: Inventory | None
    offline_rewards: list[str]
    save_bytes: int
