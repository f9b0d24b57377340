"""The types that `_shapes.py` lacks: short names, and what only the save machine reads."""

from typing import Literal, TypedDict

Uid = str | int
Amounts = dict[str, int]
LoginKind = Literal["device", "email", "jwt", "recovery", "steam"]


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
