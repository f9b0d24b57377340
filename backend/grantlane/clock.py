"""The server's time. A request reads it once, and tests supply their own."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

Clock = Callable[[], datetime]

# A stored time that is ahead by no more than this is waited for, so a clock that steps back pays nothing twice.
# It also covers a clock that was set to the wrong time zone.
SKEW = timedelta(days=1)
LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


def system_clock() -> datetime:
    return datetime.now(UTC)


def is_ahead(stored: datetime, now: datetime) -> bool:
    """Whether the time of something that has happened was taken from a wrong clock."""
    return stored - now > SKEW


def healed(stored: datetime, now: datetime) -> datetime:
    """When it really happened is unknown, so nobody is made to wait for it."""
    return LONG_AGO if is_ahead(stored, now) else stored
