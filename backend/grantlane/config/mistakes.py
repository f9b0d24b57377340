"""What is wrong with a game folder, gathered so that one run names all of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

import orjson


@dataclass(frozen=True)
class Mistake:
    file: str
    # A key of game.toml or a row of items.csv. Empty when the file as a whole is at fault.
    where: str
    cause: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.file, self.where, self.cause)))


class GameError(Exception):
    """The folder cannot be served. `str()` has one line for each mistake."""

    def __init__(self, mistakes: Sequence[Mistake]) -> None:
        super().__init__(mistakes)
        self.mistakes = tuple(mistakes)

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


def show(value: object) -> str:
    """A value roughly as its author typed it, kept to one short line."""
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list):
        return "a list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number this long"
    text = orjson.dumps(value).decode() if isinstance(value, str | bool) else str(value)
    return text if len(text) <= 80 else text[:77] + "..."


def suggest(typed: str, known: Iterable[str]) -> str:
    """The end of a message, naming the nearest of `known`. Empty if nothing is near."""
    # difflib is slow, and a renamed catalogue asks it once for every descriptor.
    folded = {name.casefold(): name for name in islice(known, 2_000)}
    near = get_close_matches(typed.casefold(), folded, n=1, cutoff=0.7)
    return f"; did you mean {show(folded[near[0]])}?" if near else ""
