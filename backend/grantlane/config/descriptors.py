"""`item = "id"` and `item = { lane, tier, grade }`, checked against items.csv."""

import unicodedata
from collections.abc import Mapping
from functools import cached_property
from itertools import product

from grantlane.config import bounds
from grantlane.config.mistakes import show, suggest
from grantlane.config.model import Descriptor, Item
from grantlane.config.node import Node


def _word(node: Node) -> str | None:
    """In the form that items.csv is read in."""
    text = node.text()
    return text and unicodedata.normalize("NFC", text)


def _fields(descriptor: Descriptor | Item) -> tuple[object, ...]:
    return descriptor.id, descriptor.lane, descriptor.tier, descriptor.grade


class Descriptors:
    def __init__(self, items: Mapping[str, Item] | None) -> None:
        """`items` is None when items.csv has mistakes: a row left out of it is no fault of game.toml."""
        self._items = items
        # Indexed, since `Game.candidates` for every entry of a large game would take minutes.
        kinds = {(item.lane, item.tier, item.grade) for item in (items or {}).values()}
        self._matched = {
            Descriptor(None, *fields)
            for lane, tier, grade in kinds
            for fields in product((lane, None), (tier, None), (grade, None))
        }

    def read(self, node: Node) -> Descriptor | None:
        before = len(node.mistakes)
        if isinstance(node.value, str):
            descriptor = Descriptor(id=_word(node))
        elif isinstance(node.value, dict):
            node.allow("id", "lane", "tier", "grade")
            tier = node["tier"].integer(0, 0, bounds.TIER) if node["tier"].given else None
            descriptor = Descriptor(_word(node["id"]), _word(node["lane"]), tier, _word(node["grade"]))
        else:
            node.expect('an id in quotes, or a table such as { lane = "weapon", tier = 1 }')
            return None
        if len(node.mistakes) == before and (cause := self._miss(descriptor)):
            node.refuse(cause)
        return descriptor

    def covers(self, wide: Descriptor, narrow: Descriptor) -> bool:
        """Whether `wide` matches every row that `narrow` does."""
        row = (self._items or {}).get(narrow.id or "")
        shared = _fields(row) if row else self._shared.get(narrow) or _fields(narrow)
        return all(wanted in (None, held) for wanted, held in zip(_fields(wide), shared, strict=True))

    @cached_property
    def _shared(self) -> dict[Descriptor, tuple[object, ...]]:
        """For each descriptor without an id, the fields in which all its rows agree, and None for the rest."""
        shared: dict[Descriptor, tuple[object, ...]] = {}
        for item in (self._items or {}).values():
            own = _fields(item)
            for fields in product((item.lane, None), (item.tier, None), (item.grade, None)):
                key = Descriptor(None, *fields)
                pairs = zip(shared.get(key, own), own, strict=True)
                shared[key] = tuple(one if one == other else None for one, other in pairs)
        return shared

    def _miss(self, descriptor: Descriptor) -> str | None:
        if self._items is None or descriptor in self._matched:
            return None
        if not self._items:
            return "matches nothing, since items.csv is missing or has no rows"
        if descriptor.id is not None:
            if descriptor.id not in self._items:
                return f"items.csv has no id {show(descriptor.id)}{suggest(descriptor.id, self._items)}"
            if descriptor.matches(self._items[descriptor.id]):
                return None
        for column in ("lane", "grade"):
            known = {getattr(kind, column) for kind in self._matched} - {None}
            if (typed := getattr(descriptor, column)) is not None and typed not in known:
                return f"items.csv has no {column} {show(typed)}{suggest(typed, known)}"
        wanted = (f"{key} = {show(value)}" for key, value in vars(descriptor).items() if value is not None)
        return f"no row of items.csv has {' and '.join(wanted)}"
