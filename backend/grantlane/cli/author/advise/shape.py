"""One path, followed through every save. Members that are alike are taken together, as `*`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from msgspec import Raw

from grantlane.base.document.model import Document
from grantlane.base.document.pointer import ANY, Path, spell
from grantlane.base.document.text import unshield
from grantlane.cli.author.values import ARRAY, NULL, OBJECT, kind_of, members
from grantlane.config.node import Node
from grantlane.config.paths import check_path

# Each level parses the text again, and no game keeps a bag or a record deeper than this.
_DEPTH = 12
# More keys than this, all of one kind, were not typed by a programmer.
_MANY_KEYS = 100
# Enough members to tell whether they are alike.
_SAMPLE = 200
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Shape:
    pattern: Path
    # For each save, the values that the pattern matches.
    found: Sequence[dict[Path, Raw]]
    # Whether the way here leads through an array, whose members may shift.
    in_array: bool = False

    @classmethod
    def root(cls, saves: Sequence[Document]) -> "Shape":
        return cls((), [{(): save.raw(save.root)} for save in saves])

    @cached_property
    def size(self) -> int:
        """In the save where it is largest."""
        return max(sum(len(unshield(value)) for value in found.values()) for found in self.found)

    @cached_property
    def changes(self) -> int:
        """In how many of the steps from one save to the next."""
        return sum(old != new for old, new in pairwise(self.found))

    @cached_property
    def kinds(self) -> set[str]:
        return {kind_of(value) for found in self.found for value in found.values()} - {NULL}

    @cached_property
    def opened(self) -> list[dict[Path, dict[str, Raw]]]:
        return [{path: members(value) for path, value in found.items()} for found in self.found]

    @cached_property
    def children(self) -> list["Shape"]:
        if len(self.pattern) == _DEPTH or not self.kinds & {ARRAY, OBJECT}:
            return []
        if ARRAY in self.kinds or (self.pattern and self._is_map()):
            return [self.every()]
        named: dict[str, list[dict[Path, Raw]]] = {}
        for number, opened in enumerate(self.opened):
            for path, inside in opened.items():
                for key, value in inside.items():
                    named.setdefault(key, [{} for _ in self.found])[number][(*path, key)] = value
        # No path can name a key that is itself "*".
        return [
            Shape((*self.pattern, key), found, self.in_array) for key, found in named.items() if key != ANY
        ]

    def every(self) -> "Shape":
        found = [
            {(*path, key): value for path, inside in opened.items() for key, value in inside.items()}
            for opened in self.opened
        ]
        return Shape((*self.pattern, ANY), found, self.in_array or ARRAY in self.kinds)

    def walk(self) -> Iterator["Shape"]:
        for child in self.children:
            yield child
            yield from child.walk()

    def can_be_written(self) -> bool:
        """Whether game.toml can hold the pattern, and the loader takes it."""
        text = spell(self.pattern)
        return not _SURROGATE.search(text) and check_path(Node(text, "", []), text) is not None

    def _is_map(self) -> bool:
        """Whether the keys are data, such as ids, and not the names of fields."""
        inside = {
            key: value for opened in self.opened for each in opened.values() for key, value in each.items()
        }
        values = [value for value in inside.values() if kind_of(value) != NULL]
        kinds = set(map(kind_of, values))
        if len(kinds) != 1:
            return False
        if len(inside) > _MANY_KEYS or all(key.isdecimal() for key in inside):
            return True
        if kinds != {OBJECT}:
            return False
        sample = [members(value) for value in values[:_SAMPLE]]
        if all(
            any(bytes(field) == f'"{key}"'.encode(errors="replace") for field in members(value).values())
            for key, value in inside.items()
        ):
            return True
        # Alike when most of what the members hold is in fields that most of them have.
        fields = Counter(key for each in sample for key in each)
        shared = sum(times for times in fields.values() if times >= 0.7 * len(sample))
        return len(sample) >= 3 and shared > 0.5 * fields.total()


def words(*tokens: str) -> set[str]:
    """Of `maxFloor`, `max_floor` and `MAX-FLOOR` alike."""
    return {word.lower() for token in tokens for word in _WORD.findall(token)}
