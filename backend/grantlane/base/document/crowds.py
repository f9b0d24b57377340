"""Objects and arrays with so many members that they are opened a stretch at a time, or not at all.

An opened member takes about 100 bytes of memory, and its text can be as short as two.
"""

import re
from array import array
from collections.abc import Iterator
from itertools import accumulate
from operator import indexOf
from typing import NamedTuple

import msgspec
from msgspec import Raw

from grantlane.base.document.text import BACKSLASH
from grantlane.base.errors import Refusal

# The largest save has room for under half as many real items, and a check may open both its versions.
MAX_OPENED = 600_000
_CROWD = 200_000
_STEPS = bytes(1 if byte in b"[{" else 255 if byte in b"]}" else 0 for byte in range(256))
_AFTER_VALUE = re.compile(r"trailing characters \(byte ([0-9]+)\)")
_skip = msgspec.json.Decoder(Raw).decode


class TooMany(Refusal):
    def __init__(self) -> None:
        detail = f"more than {MAX_OPENED} members of objects and arrays would have to be read one by one"
        super().__init__("too_large", detail, limit=MAX_OPENED)


class Allowance:
    """The members that one piece of work may still open."""

    __slots__ = ("left",)

    def __init__(self) -> None:
        self.left = MAX_OPENED

    def spend(self, members: int) -> None:
        self.left -= members
        if self.left < 0:
            raise TooMany


class Stretch(NamedTuple):
    """Neighbouring members, without the commas around them."""

    start: int
    end: int
    # Of a member that is longer than a stretch, and so is alone in its own: where its value starts.
    value: int | None = None


def may_be_crowd(text: bytes) -> bool:
    return len(text) > 2 * _CROWD and text.count(b",") > _CROWD


def stretches(text: bytes, size: int) -> Iterator[Stretch]:
    """Cover a compact object or array with stretches of at most `size` bytes, without opening any member.

    It checks no syntax. If `text` is not valid, it raises DecodeError or gives a stretch that is not.
    """
    start, last = 1, len(text) - 1
    while last - start > size:
        if (comma := _last_comma(text[start : start + size])) > 0:
            stretch = Stretch(start, start + comma)
        else:
            value = _end_of_value(text, start) + 1 if text[0] == ord("{") else start
            stretch = Stretch(start, _end_of_value(text, value), value)
        yield stretch
        start = stretch.end + 1
    if start < last:
        yield Stretch(start, last)


def _last_comma(window: bytes) -> int:
    """Of those between members, or -1. The window starts with a member."""
    if BACKSLASH in window:
        window = window.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    if ord('"') in window:
        pieces = window.split(b'"')
        pieces[1::2] = map(bytes, map(len, pieces[1::2]))
        window = b'"'.join(pieces)
    if (comma := window.rfind(b",")) < 0:
        return -1
    steps = window[:comma].translate(_STEPS)
    if (depth := steps.count(1) - steps.count(255)) <= 0:
        return comma
    opening = comma - 1 - indexOf(accumulate(array("b", steps[::-1])), depth)
    return window.rfind(b",", 0, opening)


def _end_of_value(text: bytes, start: int) -> int:
    """msgspec skips a value at the speed of C, and only its complaint about what follows says how far it got."""
    try:
        _skip(memoryview(text)[start:])
    except msgspec.DecodeError as error:
        if found := _AFTER_VALUE.search(str(error)):
            return start + int(found[1]) - 1
        raise
    raise msgspec.DecodeError("Input data was truncated")
