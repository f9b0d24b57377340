"""[rating]."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from grantlane.config.model import Game
from grantlane.config.node import Node
from grantlane.config.section import Reading, Section
from grantlane.config.subjects import Subjects, plain

HIGHEST = 100_000


@dataclass(frozen=True)
class RatingRules(Section):
    KEYS = ("rating",)

    # Glicko-2's limit on how fast volatility moves.
    tau: int | float = 0.5
    # Deviation grows by one rating period for each of these without a game.
    period_days: int | float = 1
    # A season ends with floor + keep * (rating - floor).
    floor: int | float = 1500
    keep: int | float = 0.5

    @classmethod
    def read(cls, root: Node, reading: Reading) -> Self:
        node = root["rating"]
        node.allow("tau", "period_days", "floor", "keep")
        return cls(
            tau=node["tau"].number(cls.tau, 0.1, 1.2),
            period_days=node["period_days"].number(cls.period_days, 0.01, 3650),
            floor=node["floor"].number(cls.floor, 0, HIGHEST),
            keep=node["keep"].number(cls.keep, 0, 1),
        )

    @classmethod
    def subjects(cls, game: Game) -> Mapping[str, Subjects]:
        return {"PvP": [("rating", plain(game[cls]))]}


SECTION = RatingRules
