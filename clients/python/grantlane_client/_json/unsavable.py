"""Finds a value that JSON cannot hold, or that `json` would change without a word."""

import math
from itertools import chain
from typing import Any, NamedTuple

from grantlane_client._json.pointer import Path

# The server's limit.
DEEPEST = 200
# By default Python neither writes nor reads an integer of more than 4,300 digits.
TOO_LONG = 10**4300
_SCALARS = frozenset({str, int, float, bool, type(None)})


class Unsavable(NamedTuple):
    path: Path
    what: str


def is_plain(value: object) -> bool:
    """Of a value that `json` has written, whether it is surely savable. This is the quick way, level by level."""
    level: list[Any] = [value]
    for _ in range(DEEPEST):
        dicts = [each for each in level if isinstance(each, dict)]
        if not set(map(type, chain.from_iterable(dicts))) <= {str}:
            return False
        members = chain(*map(dict.values, dicts), *(each for each in level if isinstance(each, list | tuple)))
        if not (level := [each for each in members if type(each) not in _SCALARS]):
            return True
    return False


def unsavable_in(value: object, parents: tuple[int, ...] = ()) -> Unsavable | None:
    if value is None or isinstance(value, str):
        return None
    if isinstance(value, int):
        return None if abs(value) < TOO_LONG else Unsavable((), "an integer of more than 4,300 digits")
    if isinstance(value, float):
        return None if math.isfinite(value) else Unsavable((), str(value))
    if not isinstance(value, dict | list | tuple):
        return Unsavable((), f"of the type {type(value).__name__}")
    if id(value) in parents:
        return Unsavable((), f"a {type(value).__name__} that contains itself")
    if len(parents := (*parents, id(value))) > DEEPEST:
        return Unsavable((), f"nested more than {DEEPEST} deep")
    for key, member in list(value.items() if isinstance(value, dict) else enumerate(value)):
        if isinstance(value, dict) and not isinstance(key, str):
            return Unsavable((), f"a dict with a key of the type {type(key).__name__}")
        if found := unsavable_in(member, parents):
            return found._replace(path=(str(key), *found.path))
    return None
