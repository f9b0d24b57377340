"""Exact comparison of the numbers in saves, which idle games push far past a float or a Decimal."""

import math
import re
from dataclasses import dataclass

from msgspec import Raw

from grantlane.base.document.text import string_in

# Python reads integers of up to 4,300 digits. An exponent longer than this is not taken for a number.
_NUMBER = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]{1,4000}))?")
_INFINITIES = {"Infinity": 1, "+Infinity": 1, "-Infinity": -1}


@dataclass(frozen=True, slots=True)
class Exact:
    """sign * 0.digits * 10**exponent, with no zero at either end of `digits`."""

    sign: int
    exponent: int | float
    digits: str

    def __lt__(self, other: "Exact") -> bool:
        if self.sign != other.sign:
            return self.sign < other.sign
        mine, theirs = (self.exponent, self.digits), (other.exponent, other.digits)
        return mine < theirs if self.sign > 0 else theirs < mine


def parse(text: str) -> Exact | None:
    if text in _INFINITIES:
        return Exact(_INFINITIES[text], math.inf, "")
    match = _NUMBER.fullmatch(text)
    if match is None:
        return None
    sign, whole, fraction, exponent = match.groups("")
    digits = (whole + fraction).lstrip("0")
    if not digits:
        return Exact(0, 0, "")
    return Exact(
        -1 if sign == "-" else 1, int(exponent or 0) + len(digits) - len(fraction), digits.rstrip("0")
    )


def number_in(value: object) -> Exact | None:
    """The number that a JSON number or a numeric string holds. None for any other value."""
    if not isinstance(value, Raw):
        return None
    string = string_in(value)
    return parse(bytes(value).decode() if string is None else string)


def plainly_rose(old: object, new: object) -> bool:
    """The usual case, cheaply: two whole numbers in plain digits, the second no smaller."""
    if not (isinstance(old, Raw) and isinstance(new, Raw)):
        return False
    was, now = bytes(old), bytes(new)
    return was.isdigit() and now.isdigit() and (len(was), was) <= (len(now), now)
