"""Token buckets, in one worker's memory."""

import math
from collections.abc import Hashable

# Past this many keys, the half that was used longest ago is forgotten, which only refills them early.
_KEYS = 200_000
# Less a rounding error, so that a client who waits exactly as long as it was told is let in.
_ONE = 1 - 1e-6
# A slow request spends by the time at which it began, so a little of this is usual.
_STEP_SECONDS = 60


class Buckets:
    """Each key may spend `burst` at once, and gets back `rate` a second. A rate of 0 is no limit."""

    def __init__(self, rate: float, burst: float) -> None:
        self.rate = rate
        self.burst = max(burst, 1)
        self._recent: dict[Hashable, tuple[float, float]] = {}
        self._older: dict[Hashable, tuple[float, float]] = {}

    def take(self, key: Hashable, now: float) -> int:
        """Spend one. Returns 0, or else the seconds to wait, having spent nothing."""
        wait = self.wait(key, now)
        if not wait:
            self.spend(key, now, 1)
        return wait

    def wait(self, key: Hashable, now: float) -> int:
        """The seconds until the key has one to spend."""
        level = self._level(key, now) if self.rate else _ONE
        return 0 if level >= _ONE else math.ceil((_ONE - level) / self.rate)

    def spend(self, key: Hashable, now: float, amount: float, debt_seconds: float = 0) -> float:
        """What cannot be paid back within `debt_seconds` is forgiven, and returned. An older debt stands."""
        if not self.rate:
            return 0
        before = self._level(key, now)
        after = max(before - amount, min(before, -debt_seconds * self.rate))
        self._set(key, after, now)
        return after - (before - amount)

    def _level(self, key: Hashable, now: float) -> float:
        level, then = self._recent.get(key) or self._older.get(key) or (self.burst, now)
        if then - now > _STEP_SECONDS:  # the clock was put back, and the key must not wait for it to return
            self._set(key, level, now)
        return min(self.burst, level + max(now - then, 0) * self.rate)

    def _set(self, key: Hashable, level: float, now: float) -> None:
        if len(self._recent) >= _KEYS // 2:
            self._older, self._recent = self._recent, {}
        self._recent[key] = level, now
