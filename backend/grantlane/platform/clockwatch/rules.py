"""When a clock that agrees with the database's is still doubted. On one machine, the two are the same clock."""

from datetime import datetime, timedelta

from msgspec import Struct

# Two clocks may differ by this much, and one may step by this much.
SLACK = timedelta(minutes=5)
# A longer time in which no server ran cannot be told from a leap.
LONGEST_STOP = timedelta(days=2)
_LONGEST_DOUBT = timedelta(days=1)


class Mark(Struct, frozen=True):
    """The one row of `clock_mark`."""

    # The last time at which a worker believed its clock.
    believed_at: datetime
    # By the doubted clock: when the doubt began, and when it ends by itself.
    doubted_at: datetime | None = None
    doubted_until: datetime | None = None


def next_mark(mark: Mark | None, now: datetime, stepped: timedelta) -> Mark:
    """`stepped` is how much further the clock has moved, since this worker's last look, than time has passed."""
    if mark is None:
        return Mark(now)
    if mark.doubted_at and mark.doubted_until:
        if mark.doubted_at - SLACK <= now < mark.doubted_until:
            return mark
        if stepped <= SLACK and mark.doubted_until <= now <= mark.doubted_until + LONGEST_STOP:
            return Mark(now)
        if mark.doubted_at < mark.believed_at:  # it was behind, so a step forward is its correction
            stepped = timedelta()
    gap = now - mark.believed_at
    # A step counts only as far as it has taken the clock past the mark. Another worker may have seen it first.
    leap = max(min(stepped, gap), timedelta()) if -SLACK <= gap <= LONGEST_STOP else gap
    if abs(leap) <= SLACK:
        return Mark(max(now, mark.believed_at))
    # After a short leap, waiting as long means that nothing happens early.
    return Mark(mark.believed_at, now, now + min(abs(leap), _LONGEST_DOUBT))
