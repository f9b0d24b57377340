"""Finds a value that JSON cannot hold, or that `json` would change without a word."""

import math
from typing import NamedTuple

from grantlane_client._json.pointer import Path

# The server's limit.
DEEPEST = 200
# By default Python neither writes nor reads an integer of more than 4,300 digits.
TOO_LONG = 10**4300


class Unsavable(NamedTuple):
    path: Path
    what: str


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
