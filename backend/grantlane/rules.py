"""The types for a game's `rules.py`. It may define any of these functions:

    def roll_item(item: Item, dice: Random) -> Mapping[str, Any]
    def price_item(item: Item, reason: str, listed: Mapping[str, int]) -> Mapping[str, int]
    def judge_save(old: Save | None, new: Save) -> Verdict | None
    def compute_reward(claim: Claim, listed: Reward, dice: Random) -> Reward
    def run_fight(fight: Fight) -> Bout
    def judge_match(match: Match) -> Ruling | None

Each must be quick and pure: no clock, no I/O, and no randomness but `dice` or the fight's seed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

__all__ = [
    "Bout",
    "Claim",
    "Fight",
    "IllegalAction",
    "Item",
    "Match",
    "Reward",
    "Ruling",
    "Save",
    "Team",
    "Turn",
    "Unit",
    "Verdict",
]

Save = dict[str, Any]


@dataclass(frozen=True)
class Item:
    """An item as the server mints it. `attrs` are its other columns of items.csv, and what `roll_item` added."""

    id: str
    name: str
    lane: str
    tier: int
    grade: str
    attrs: Mapping[str, Any]


@dataclass(frozen=True)
class Verdict:
    """A doubt about a save. It raises a flag, and with `refuse` the save gets 409 `save_rejected`."""

    note: str
    refuse: bool = False


@dataclass(frozen=True)
class Claim:
    """A claim of the named reward `name`, which has been paid `count` times before."""

    name: str
    count: int
    # The time away that is being paid for. 0 unless the reward is an offline one.
    seconds: int
    # The stored save, which is the client's word.
    save: Save | None


@dataclass(frozen=True)
class Reward:
    """`items` are ids of items.csv."""

    items: Sequence[str] = ()
    currency: Mapping[str, int] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Unit:
    """`id` and `gear` are for drawing it. `stats` has the names of `fighters.base`."""

    id: str | None
    stats: Mapping[str, int]
    gear: Sequence[str] = ()


@dataclass(frozen=True)
class Team:
    units: Sequence[Unit]
    # Its owner's autoplay settings. They are the client's word, and may hold anything.
    tactics: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Fight:
    """All that decides a fight, and so also its replay. `seed` is 32 hex digits."""

    attacker: Team
    defender: Team
    seed: str
    # The defender wins once this many turns are over.
    turns: int
    # The attacker's choices so far. After them its tactics play on if `autoplay`, and otherwise the fight waits.
    actions: Sequence[Mapping[str, Any]] = ()
    autoplay: bool = True


@dataclass(frozen=True)
class Bout:
    """What has happened so far. With no `winner`, `prompt` tells the attacker what there is to choose."""

    events: Sequence[Mapping[str, Any]]
    winner: Literal["attacker", "defender"] | None
    prompt: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Turn:
    """`data` is the player's word, and may hold anything."""

    side: Literal[0, 1]
    data: Mapping[str, Any]


@dataclass(frozen=True)
class Match:
    """A live match so far. `seed` is 32 hex digits, and both players know it."""

    queue: str
    seed: str
    turns: Sequence[Turn] = ()
    # Its `match_seconds` are over. With no winner now, it is abandoned.
    time_is_up: bool = False


@dataclass(frozen=True)
class Ruling:
    """With a `winner`, the match is over. Until then, the side that is `to_move` is on the clock."""

    winner: Literal[0, 1, "draw"] | None = None
    to_move: Literal[0, 1] | None = None


class IllegalAction(Exception):
    """The last action or turn is not allowed. Only what its player has already been shown may decide that."""
