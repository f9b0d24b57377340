import math
from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from grantlane.config.model import Game
from grantlane.features.ratings import glicko
from grantlane.features.ratings import visible as ratings
from grantlane.features.ratings.glicko import Rating
from grantlane.features.ratings.section import RatingRules

GAMES = [(Rating(1400, 30), 1), (Rating(1550, 100), 0), (Rating(1700, 300), 0)]


def test_glickmans_example():
    after = glicko.update(Rating(1500, 200, 0.06), GAMES, 0.5)
    assert (round(after.rating, 2), round(after.deviation, 2), round(after.volatility, 6)) == (
        1464.05,
        151.52,
        0.059996,
    )


@pytest.mark.parametrize("shift", [-5000, 0.5, 10_000])
def test_shifting_every_rating_shifts_the_result(shift):
    plain = glicko.update(Rating(1500, 200), GAMES, 0.5)
    games = [(each._replace(rating=each.rating + shift), score) for each, score in GAMES]
    moved = glicko.update(Rating(1500 + shift, 200), games, 0.5)
    assert moved == pytest.approx(plain._replace(rating=plain.rating + shift))


def test_any_game_moves_the_rating_the_way_of_its_result():
    dice = Random(3)
    for _ in range(3000):
        one, other = (
            Rating(dice.uniform(-20_000, 20_000) * dice.random() ** 4, dice.uniform(20, 350)) for _ in "ab"
        )
        tau = dice.uniform(0.1, 1.2)
        won, lost = (glicko.update(one, [(other, score)], tau) for score in (1, 0))
        assert lost.rating <= one.rating <= won.rating and all(map(math.isfinite, (*won, *lost)))
        assert max(won.volatility, lost.volatility) < 1


def test_deviation_grows_while_idle_and_each_season_pulls_to_the_floor():
    game, since = (
        Game(sections={RatingRules: RatingRules(floor=1200, keep=0.5)}),
        datetime(2026, 2, 1, 23, tzinfo=UTC),
    )
    later = [
        ratings.as_of(game, Rating(2000, 50), since, since + timedelta(hours=each))
        for each in (0.5, 1, 700, 10**6)
    ]
    assert [each.rating for each in later] == [2000, 1600, 1400, 1200]
    assert 50 < later[0].deviation < later[2].deviation < later[3].deviation == 350
    assert glicko.update(Rating(1500, 200), [], 0.5).deviation == pytest.approx(200.2714, abs=1e-4)
