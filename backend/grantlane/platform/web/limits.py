"""Token buckets, in one worker's memory. A bucket is kept as the time at which it will be full again."""

import math
from collections.abc import Hashable

# Past this many keys, the half that was used longest ago is forgotten, which only refills them early.
_KEYS = 200_000
# Less a rounding error, so that a client who waits exactly as long as it was told is let in.
_ONE = 0.99
# A slow request spends by the time at which it began, so a bucket can seem a little ahead.
_STEP_SECONDS = 600


class Buckets:
    """Each key may spend `burst` at once, and gets back `rate` a second. A rate of 0 is no limit."""

    def __init__(self, rate: float, burst: float) -> None:
        self.rate = rate
        # How long an empty bucket takes to fill, and one that has just one to spend.
        self._empty = max(burst, 1) / rate if rate else 0
        self._last_one = self._empty - _ONE / rate if rate else 0
        self._longest_debt = 0.0
        self._recent: dict[Hashable, float] = {}
        self._older: dict[Hashable, float] = {}

    def take(self, key: Hashable, now: float) -> int:
        """Spend one. Returns 0, or else the seconds to wait, having spent nothing."""
        wait = self.wait(key, now)
        if not wait:
            self.spend(key, now, 1)
        return wait

    def wait(self, key: Hashable, now: float) -> int:
        """The seconds until the key has one to spend."""
        behind = (self._recent.get(key) or self._older.get(key) or now) - now
        if behind <= self._last_one:
            return 0
        if behind > self._empty + self._longest_debt + _STEP_SECONDS:  # the clock has been put back
            self._recent[key] = now
            return 0
        return math.ceil(behind - self._last_one)

    def spend(self, key: Hashable, now: float, amount: float, debt_seconds: float = 0) -> float:
        """What cannot be paid back within `debt_seconds` is forgiven, and returned. An older debt stands."""
        if not self.rate:
            return 0
        before = self._recent.get(key)
        if before is None:
            before = self._older.get(key, now)
            if len(self._recent) >= _KEYS // 2:
                self._older, self._recent = self._recent, {}
        full_at = self._recent[key] = (before if before > now else now) + amount / self.rate
        if full_at - now <= self._empty:
            return 0
        self._longest_debt = max(self._longest_debt, debt_seconds)
        self._recent[key] = min(full_at, max(before, now + self._empty + debt_seconds))
        return (full_at - self._recent[key]) * self.rate
