"""Amounts that halve as time passes, kept in order with no timer.

Heat P at time t is stored as the key ln P + k·t, where k = ln 2 / the half-life, and t is in days from an epoch.
Decay leaves every key as it is, so an index on it stays sorted. Only a key that has been shifted to now is
exponentiated: e^(k·t) alone would pass a float's range after 1,024 half-lives.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext

# What new keys are made with. Stored keys name their own.
EPOCH = datetime(2026, 1, 1, tzinfo=UTC)

WIDE = Context(prec=34, Emin=MIN_EMIN, Emax=MAX_EMAX)
# Fewer digits than any key holds, so that 10 comes back as 10.
_SHOWN = Context(prec=10, Emin=MIN_EMIN, Emax=MAX_EMAX)
_LN_2 = WIDE.ln(2)
_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class Decay:
    half_life_days: float
    epoch: datetime = EPOCH

    def add(self, key: Decimal | None, amount: Decimal, now: datetime) -> Decimal:
        """None is no heat. `amount` is above 0."""
        with localcontext(WIDE):
            fresh = amount.ln() + self._drift(now)
            if key is None:
                return fresh
            high, low = max(key, fresh), min(key, fresh)
            return high + (1 + (low - high).exp()).ln()

    def value(self, key: Decimal, now: datetime) -> Decimal:
        return _SHOWN.exp(WIDE.subtract(key, self._drift(now)))

    def _drift(self, now: datetime) -> Decimal:
        with localcontext(WIDE):
            days = Decimal((now - self.epoch) // _TICK) / (timedelta(days=1) // _TICK)
            return _LN_2 * days / Decimal(repr(self.half_life_days))
