"""Which kept versions to let go."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from grantlane.core.facade.queries import SET_ASIDE

# A timed copy is taken when the last one is this old.
SPACING = timedelta(minutes=10)
HORIZON = timedelta(days=30)

# Each sort of copy has its own places, so that a storm of one sort cannot push out another.
_PLACES = {
    "timed": 20,
    "refused": 10,
    "dismantle": 10,
    "unsavable": 5,
    "displaced": 5,
    "aside": 20,
    "event": 20,
}
# Pinned copies take none of those places, and are never thinned.
MAX_PINS = 20


def sort_of(why: str) -> str:
    if why in _PLACES:
        return why
    return "aside" if why in SET_ASIDE else "event"


def surplus(sort: str, times: Sequence[datetime], now: datetime, *, by_age: bool = True) -> int | None:
    """Of one sort's copies, oldest first: the position of one to drop, if there are too many.

    The choice leaves the smallest gap for its age, so gaps widen with age. The newest copy always stays,
    and so does the oldest, until the next one is past the horizon too. Without `by_age`, it always does.
    """
    if len(times) <= _PLACES[sort]:
        return None
    if by_age and now - times[1] >= HORIZON:
        return 0

    def gap(position: int) -> float:
        return abs(times[position + 1] - times[position - 1]) / (abs(now - times[position + 1]) + SPACING)

    return min(range(1, len(times) - 1), key=gap)
