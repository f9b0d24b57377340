"""A season of the arena with known skills, on the real engine, offers and rating rules, but with no server."""

import argparse
from dataclasses import dataclass, field, replace
from itertools import product
from random import Random
from statistics import correlation, mean, median
from uuid import UUID

from grantlane.config.model import Season
from grantlane.features.arena import rules
from grantlane.features.arena.section import Arena
from grantlane.features.combat import engine
from grantlane.features.ratings import glicko
from grantlane.features.ratings.glicko import Rating
from grantlane.features.ratings.section import RatingRules
from grantlane.rules import Fight, Team, Unit
from tools import fights

_ARENA, _TAU, _ATTACKS_A_DAY = Arena(), RatingRules.tau, 5


@dataclass
class Player:
    id: UUID
    # Every stat but speed is multiplied by this.
    skill: float
    team: Team
    # A farmer always attacks the weakest team on offer. The others choose at random.
    farms: bool = False
    visible: Rating = field(default_factory=Rating)
    hidden: Rating = field(default_factory=Rating)
    wins: int = 0
    games: int = 0


def _player(number: int, skill: float) -> Player:
    stats = {"health": round(1000 * skill), "attack": round(200 * skill), "defence": 0, "speed": 10}
    return Player(UUID(int=number), skill, Team([Unit("hero", stats)] * 3))


def _day(players: list[Player], dice: Random) -> None:
    by_id = {player.id: player for player in players}
    attacked: dict[UUID, list[UUID]] = {player.id: [] for player in players}
    for player in dice.sample(players * _ATTACKS_A_DAY, len(players) * _ATTACKS_A_DAY):
        today, offers = attacked[player.id], list[Player]()
        near = {
            each.id: each.hidden.rating
            for each in players
            if each is not player and today.count(each.id) < rules.ATTACKS_A_DAY
        }
        for mark in rules.marks(_ARENA, player.visible.rating, dice)[: len(near)]:
            offers.append(by_id[rules.pick(_ARENA, player.visible.rating, mark, list(near.items()), dice)])
            del near[offers[-1].id]
        defender = min(offers, key=lambda each: each.skill) if player.farms else dice.choice(offers)
        won = engine.run(Fight(player.team, defender.team, fights.seed(dice), 30)).winner == "attacker"
        player.visible, defender.hidden = rules.settled(player.visible, defender.hidden, _TAU, won=won)
        player.wins, player.games = player.wins + won, player.games + 1
        today.append(defender.id)
    for player in players:
        player.visible, player.hidden = glicko.idle(player.visible, 1), glicko.idle(player.hidden, 1)


def _ranks(values: list[float]) -> list[int]:
    order = sorted(values)
    return [order.index(value) for value in values]


@dataclass(frozen=True)
class Report:
    # Spearman's, between skill and visible rating, of those who do not farm.
    correlation: float
    # What a farmer has over a twin of the same skill, in rating and in share of wins.
    farming_rating: float
    farming_wins: float
    # The rating between the 10th and the 90th percentile, for scale.
    span: float


def season(count: int, spread: float, seed: int, days: int = Season.days) -> Report:
    """`spread` is the standard deviation of the logarithm of skill. One player in ten has a twin who farms."""
    dice = Random(seed)
    honest = [
        _player(number, skill)
        for number, skill in enumerate(sorted(dice.lognormvariate(0, spread) for _ in range(count)))
    ]
    twins = honest[5::10]
    farmers = [replace(twin, id=UUID(int=count + number), farms=True) for number, twin in enumerate(twins)]
    for _ in range(days):
        _day([*honest, *farmers], dice)
    ratings, pairs = [player.visible.rating for player in honest], list(zip(farmers, twins, strict=True))
    return Report(
        correlation(_ranks([player.skill for player in honest]), _ranks(ratings)),
        mean(farmer.visible.rating - twin.visible.rating for farmer, twin in pairs),
        mean(farmer.wins / farmer.games - twin.wins / twin.games for farmer, twin in pairs),
        sorted(ratings)[count * 9 // 10] - sorted(ratings)[count // 10],
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev season", description=__doc__)
    parser.add_argument(
        "--players", type=int, nargs="+", default=[10, 200], help="besides the farmers; 10 or more"
    )
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    print("| Players | Spread of skill | Rank correlation | A farmer's extra wins ", end="")
    print("| A farmer's extra rating | 10th to 90th percentile |")
    print("|---" * 6 + "|")
    for count, spread in product(options.players, (0.05, 0.25)):
        reports = [season(count, spread, seed) for seed in range(options.seeds)]

        def cell(values: list[float], shape: str) -> str:
            return f"{median(values):{shape}} ({min(values):{shape}} to {max(values):{shape}})"

        cells = [
            cell([each.correlation for each in reports], ".3f"),
            cell([each.farming_wins for each in reports], "+.0%"),
            cell([each.farming_rating for each in reports], "+.0f"),
            cell([each.span for each in reports], ",.0f"),
        ]
        print(f"| {count} and {len(range(5, count, 10))} farming | {spread:.0%} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
