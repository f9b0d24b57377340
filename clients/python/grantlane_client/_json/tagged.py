"""A spelling in JSON for the values that games most often hold and JSON cannot.

Stored saves depend on it, and the JavaScript SDK has the same one for the types that both languages have.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any, TypedDict

from grantlane_client._json.unsavable import DEEPEST, TOO_LONG

# The server reads this as a number, so `grow_only` goes on guarding a value that has overflowed.
_INFINITY = "+Infinity"
_TAG = "$type"
_EPOCH, _MILLISECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(milliseconds=1)

_MAKERS: dict[str, Callable[[Any], object]] = {
    "Number": float,
    "BigInt": lambda text: int(Decimal(text)),
    "Decimal": Decimal,
    "Date": lambda time: _EPOCH + time * _MILLISECOND,
    "DateTime": datetime.fromisoformat,
    "Day": date.fromisoformat,
    "Uint8Array": bytes,
    "Set": set,
    "FrozenSet": frozenset,
    "Tuple": tuple,
    "Map": lambda entries: (
        _Map(entries) if all(isinstance(key, str) for key, _ in entries) else dict(entries)
    ),
    "Object": dict,
}


class _Map(dict[Any, Any]):
    """JavaScript's Map with strings for keys, which must not go back as a plain object."""


class _Foreign(dict[str, Any]):
    """A tagged value that Python has no type for. It is saved again as it came."""


def with_tags(value: Any, *, lossy: bool = False, parents: tuple[int, ...] = ()) -> Any:
    """What has no spelling stays as it is, to be refused. With `lossy`, as much of it is kept as can be."""
    if value is None or isinstance(value, _Foreign):
        return value
    if isinstance(value, str):
        return _tag("String", value) if value == _INFINITY else value
    if isinstance(value, int):
        return value if abs(value) < TOO_LONG else _tag("BigInt", str(Decimal(value)))
    if isinstance(value, float):
        if math.isfinite(value):
            return value
        return _INFINITY if value > 0 else _tag("Number", "-Infinity" if value < 0 else "NaN")
    if isinstance(value, Decimal):
        return _tag("Decimal", str(value))
    if isinstance(value, datetime):
        if value.tzinfo is UTC and not value.microsecond % 1000:
            return _tag("Date", (value - _EPOCH) // _MILLISECOND)
        return _tag("DateTime", value.isoformat())
    if isinstance(value, date):
        return _tag("Day", value.isoformat())
    if isinstance(value, bytes):
        return _tag("Uint8Array", list(value))
    if id(value) in parents or len(parents) >= DEEPEST:
        return None if lossy else value
    within = (*parents, id(value))
    spelled = _container(value, lambda member: with_tags(member, lossy=lossy, parents=within))
    if spelled is not None:
        return spelled
    return with_tags(_remains(value), lossy=True, parents=within) if lossy else value


def without_tags(saved: Any) -> Any:
    if isinstance(saved, list):
        return [without_tags(each) for each in saved]
    if not isinstance(saved, dict):
        return math.inf if saved == _INFINITY else saved
    if not (isinstance(kind := saved.get(_TAG), str) and "value" in saved):
        return {key: without_tags(value) for key, value in saved.items()}
    if kind == "String":
        return saved["value"]
    with suppress(LookupError, TypeError, ValueError, ArithmeticError):
        return _MAKERS[kind](without_tags(saved["value"]))
    return _Foreign(saved)


def _tag(kind: str, value: object) -> dict[str, object]:
    return {_TAG: kind, "value": value}


def _container(value: object, spell: Callable[[Any], Any]) -> Any:
    if isinstance(value, list):
        return [*map(spell, value)]
    if isinstance(value, tuple):
        return _tag("Tuple", [*map(spell, value)])
    if isinstance(value, set | frozenset):
        # A set's own order differs from run to run, which would pass for a change.
        return _tag("Set" if isinstance(value, set) else "FrozenSet", sorted(map(spell, value), key=_order))
    if not isinstance(value, dict):
        return None
    is_map = isinstance(value, _Map) or not all(isinstance(key, str) for key in value)
    if is_map or _TAG in value:
        return _tag("Map" if is_map else "Object", [[spell(key), spell(each)] for key, each in value.items()])
    return {key: spell(each) for key, each in value.items()}


def _order(spelled: object) -> tuple[float, str]:
    return (spelled, "") if isinstance(spelled, int | float) else (math.inf, repr(spelled))


def _remains(value: Any) -> object:
    """The most that can be told of an object of the game's own."""
    if isinstance(value, Enum):
        return value.value
    if hasattr(value, "__len__") and hasattr(value, "__iter__"):
        return dict(value) if hasattr(value, "keys") else list(value)
    slots = {name: getattr(value, name, None) for name in getattr(value, "__slots__", ())}
    return (not callable(value) and (getattr(value, "__dict__", None) or slots)) or repr(value)


class Codec(TypedDict):
    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]


# For `connect(..., **tagged)`.
tagged = Codec(encode=with_tags, decode=without_tags)
