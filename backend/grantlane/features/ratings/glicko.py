"""Glicko-2, as Mark Glickman's "Example of the Glicko-2 system" sets it out."""

import math
from collections.abc import Iterable
from typing import NamedTuple

_SCALE = 400 / math.log(10)
_TOLERANCE = 1e-9
# That of a player about whom nothing is known.
WIDEST = 350.0


class Rating(NamedTuple):
    rating: float = 1500.0
    deviation: float = WIDEST
    volatility: float = 0.06


def update(player: Rating, games: Iterable[tuple[Rating, float]], tau: float) -> Rating:
    """After one rating period. A game is an opponent, and a score of 1, 0.5 or 0."""
    information = surprise = 0.0
    for opponent, score in games:
        weight = 1 / math.sqrt(1 + 3 * (opponent.deviation / _SCALE / math.pi) ** 2)
        # Past this, a float would call the outcome certain, and the game would hold no information.
        lead = max(-30, min(weight * (player.rating - opponent.rating) / _SCALE, 30))
        expected = 1 / (1 + math.exp(-lead))
        information += weight**2 * expected * (1 - expected)
        surprise += weight * (score - expected)
    if not information:
        return idle(player, 1)
    phi = player.deviation / _SCALE
    sigma = _volatility(player.volatility, phi**2 + 1 / information, surprise / information, tau)
    variance = 1 / (1 / (phi**2 + sigma**2) + information)
    return Rating(
        player.rating + _SCALE * variance * surprise, min(_SCALE * math.sqrt(variance), WIDEST), sigma
    )


def idle(player: Rating, periods: float) -> Rating:
    grown = math.sqrt(player.deviation**2 + max(periods, 0) * (player.volatility * _SCALE) ** 2)
    return player._replace(deviation=min(grown, WIDEST))


def after_seasons(player: Rating, seasons: int, floor: float, keep: float) -> Rating:
    return player._replace(rating=floor + keep**seasons * (player.rating - floor)) if seasons > 0 else player


def _volatility(sigma: float, spread: float, delta: float, tau: float) -> float:
    """The paper's step 5, by the Illinois method. `spread` is its φ² + v."""
    start = math.log(sigma**2)

    def f(x: float) -> float:
        grown = math.exp(x)
        return grown * (delta**2 - spread - grown) / (2 * (spread + grown) ** 2) - (x - start) / tau**2

    a, b = start, math.log(delta**2 - spread) if delta**2 > spread else start - tau
    while delta**2 <= spread and f(b) < 0:
        b -= tau
    f_a, f_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE and f_a != f_b:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return math.exp(a / 2)
