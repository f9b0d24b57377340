"""What a run was asked to measure."""

from dataclasses import dataclass

from tools.bench.traces.file import Trace
from tools.bench.traces.walk import Walk
from tools.bench.traces.ways import Jsonb, Way


@dataclass(frozen=True)
class Plan:
    traces: list[tuple[Trace, Walk]]
    ways: list[type[Way]]
    players: int
    # By each player.
    saves: int
    every: int

    @property
    def baseline_and_ways(self) -> list[type[Way]]:
        return [Jsonb, *self.ways]
