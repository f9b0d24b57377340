"""Where two saves differ, and whether that is more than the time at which each was read."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from grantlane_client._json import encode
from grantlane_client._json.pointer import Path

# Stands for a member that one side does not have.
ABSENT: Any = object()

# How far a time that `get` stamps may be from the time at which it was called.
_READ_SECONDS = 10
# Longer text is no date.
_LONGEST_TIME = 80
_TIME_OF_DAY = re.compile(r"\d:\d\d")


def differences(a: Any, b: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """The order of keys is no difference, and lists of two lengths are one."""
    if _is_one_container(a, b):
        return
    if isinstance(a, dict) and isinstance(b, dict):
        for key in a | b:
            yield from differences(a.get(key, ABSENT), b.get(key, ABSENT), (*path, key))
    elif isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
        for index, each in enumerate(a):
            yield from differences(each, b[index], (*path, str(index)))
    elif a != b or isinstance(a, bool) != isinstance(b, bool):
        yield path, a, b


def count(a: Any, b: Any) -> int:
    return sum(1 for _ in differences(a, b))


def equal(a: Any, b: Any) -> bool:
    return not any(differences(a, b))


def alike(save: Any, other: Any, read_at: float, seconds: float = _READ_SECONDS) -> bool:
    """Whether `save`, which was read at `read_at`, differs from `other` only where it holds that time."""
    return all(is_time(value, read_at, seconds) for _, value, _ in differences(save, other))


def is_played_from(save: Any, other: Any, read_at: float, seconds: float = _READ_SECONDS) -> bool:
    """Whether play lies between the two. A game may well keep a queue as the order of a dict's keys."""
    return not alike(save, other, read_at, seconds) or _is_reordered(save, other)


def alike_texts(text: str | None, other: str | None, read_at: float) -> bool:
    return text == other or alike(json.loads(text or "null"), json.loads(other or "null"), read_at)


def is_time(value: object, near: float, seconds: float) -> bool:
    """Whether `value` spells, in digits or in words, a time within `seconds` of `near`."""
    return any(abs(reading - near) <= seconds for reading in _readings(value))


def _is_one_container(a: Any, b: Any) -> bool:
    """To Python, True is 1 and a dict has no order, so two that are equal must be spelled alike too."""
    return isinstance(a, dict | list) and a == b and encode(a) == encode(b)


def _is_reordered(a: Any, b: Any) -> bool:
    if _is_one_container(a, b):
        return False
    if isinstance(a, dict) and isinstance(b, dict):
        shared = [key for key in a if key in b]
        return shared != [key for key in b if key in a] or any(
            _is_reordered(a[key], b[key]) for key in shared
        )
    return isinstance(a, list) and isinstance(b, list) and any(map(_is_reordered, a, b))


def _readings(value: object) -> Iterator[float]:
    if not isinstance(value, str | int | float) or (isinstance(value, str) and len(value) > _LONGEST_TIME):
        return
    if isinstance(value, str) and _TIME_OF_DAY.search(value):
        for read in (datetime.fromisoformat, parsedate_to_datetime):
            with suppress(ValueError, OverflowError, OSError):
                moment = read(value)
                # With no zone, it may be local time or UTC.
                yield from (moment.timestamp(), moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        return
    with suppress(ValueError, OverflowError):
        yield from (float(value) / per_second for per_second in (1, 1e3, 1e6, 1e9))
