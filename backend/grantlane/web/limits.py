"""Token buckets, in one worker's memory."""

import math
from collections.abc import Hashable

# Past this many keys, the half that was used longest ago is forgotten, which only refills them early.
_KEYS = 200_000


class Buckets:
    """Each key may spend `burst` at once, and gets back `rate` a second. A rate of 0 is no limit."""

    def __init__(self, rate: float, burst: float) -> None:
        self.rate = rate
        self.burst = max(burst, 1)
        self._recent: dict[Hashable, tuple[float, float]] = {}
        self._older: dict[Hashable, tuple[float, float]] = {}

    def take(self, key: Hashable, now: float) -> int:
        """Spend one. Returns 0, or else the seconds to wait, having spent nothing."""
        if not self.rate:
            return 0
        level = self._level(key, now)
        if level < 1:
            return math.ceil((1 - level) / self.rate)
        self._set(key, level - 1, now)
        return 0

    def _level(self, key: Hashable, now: float) -> float:
        level, then = self._recent.get(key) or self._older.get(key) or (self.burst, now)
        return min(self.burst, level + max(now - then, 0) * self.rate)

    def _set(self, key: Hashable, level: float, now: float) -> None:
        if len(self._recent) >= _KEYS // 2:
            self._older, self._recent = self._recent, {}
        self._recent[key] = level, now
