"""The order in which a player goes through a trace, for as long as the run lasts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Walk:
    """Forward and then backward, so that every step is a change between neighbours.

    If `forward_only`, the last save is followed by the first, which is sent with `force`.
    """

    saves: int
    forward_only: bool = False

    @property
    def period(self) -> int:
        return self.saves if self.forward_only else 2 * (self.saves - 1)

    def index(self, position: int) -> int:
        position %= self.period
        return position if position < self.saves else self.period - position

    def is_forced(self, position: int) -> bool:
        return self.forward_only and position % self.period == 0
