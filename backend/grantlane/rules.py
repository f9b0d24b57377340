"""The types for a game's `rules.py`. It may define any of these functions:

    def roll_item(item: Item, dice: Random) -> Mapping[str, Any]
    def price_item(item: Item, reason: str, listed: Mapping[str, int]) -> Mapping[str, int]
    def judge_save(old: Save | None, new: Save) -> Verdict | None
    def compute_reward(claim: Claim, listed: Reward, dice: Random) -> Reward

Each must be quick and pure: no clock, no I/O, and no randomness but `dice`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

__all__ = ["Claim", "Item", "Reward", "Save", "Verdict"]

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
