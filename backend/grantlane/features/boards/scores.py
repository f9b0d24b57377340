"""A score is a decimal of 34 digits, whose exponent can reach as far as an idle game's.

An entry's key is 24 bytes that sort as its score does, best first; then 8 for when it got that score, by the
database's clock; then the account's 16. Both PostgreSQL and a sorted set order such keys alike.
"""

from decimal import Decimal

from msgspec import Raw

from grantlane.base.document import numbers
from grantlane.base.heat import WIDE

# break_infinity.js ends at 9e15. No sum of such scores comes near the end of a Decimal's range.
MOST_EXPONENT = 10**16
_LONGEST_TEXT = 1000
_BODY_BYTES = 23
_BODY: int = 256**_BODY_BYTES
_DIGITS: int = 10**WIDE.prec


def read(value: Raw | None) -> Decimal | None:
    """From a JSON number or a numeric string. None for anything else, such as "Infinity"."""
    exact = numbers.number_in(value) if value is not None and len(value) <= _LONGEST_TEXT else None
    if exact is None or abs(exact.exponent) > MOST_EXPONENT:
        return None
    return WIDE.create_decimal(f"{'-' * (exact.sign < 0)}0.{exact.digits}e{exact.exponent}")


def of(number: int | float) -> Decimal:
    """As game.toml spelled it."""
    return WIDE.create_decimal(repr(number))


def spell(score: Decimal) -> str:
    """Much as JavaScript would, so that `Number` and big-number libraries can both read it."""
    score = WIDE.normalize(WIDE.plus(score))
    return f"{score:f}" if -7 < score.adjusted() < 21 else f"{score:e}"


def sortable(score: Decimal, *, ascending: bool) -> bytes:
    if not score:
        return b"\2" + bytes(_BODY_BYTES)
    digits = int(WIDE.scaleb(score.copy_abs(), WIDE.prec - 1 - score.adjusted()))
    size = (score.adjusted() + 2**63) * _DIGITS + digits
    if score.is_signed() == ascending:
        return b"\1" + (_BODY - 1 - size).to_bytes(_BODY_BYTES)
    return b"\3" + size.to_bytes(_BODY_BYTES)
