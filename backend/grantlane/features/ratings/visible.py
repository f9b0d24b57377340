"""An account's visible rating on each ladder. Idle time and the ends of seasons are applied as it is read."""

from datetime import datetime, timedelta

from msgspec import Struct

from grantlane.base.db.query import Query
from grantlane.clock import SKEW
from grantlane.config import periods
from grantlane.config.model import Game
from grantlane.core.facade import Locked
from grantlane.features.ratings import glicko
from grantlane.features.ratings.glicko import Rating
from grantlane.features.ratings.section import RatingRules
from grantlane.platform.call import Call

READ = Query(
    "SELECT ladder, rating, deviation, volatility, games, wins, at FROM ratings WHERE account_id = $1 ORDER BY ladder"
)
# $6 and $7 are added to the counts. A stored time after $9 came from a wrong clock.
STORE = Query(
    """
    INSERT INTO ratings AS r (account_id, ladder, rating, deviation, volatility, games, wins, at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
    ON CONFLICT (account_id, ladder) DO UPDATE SET (rating, deviation, volatility, games, wins, at) =
        ($3, $4, $5, r.games + $6, r.wins + $7, CASE WHEN r.at > $9 THEN $8 ELSE greatest(r.at, $8) END)
    """,
    writes="ratings",
)


class Record(Struct):
    """A rating as players see it."""

    rating: int = round(Rating().rating)
    deviation: int = round(Rating().deviation)
    games: int = 0
    wins: int = 0


def rested(game: Game, rating: Rating, since: datetime, now: datetime) -> Rating:
    return glicko.idle(rating, (now - since) / timedelta(days=game[RatingRules].period_days))


def as_of(game: Game, rating: Rating, since: datetime, now: datetime) -> Rating:
    first, last = (periods.first_day("season", game.season, each.date()) for each in (since, now))
    seasons = (last - first).days // game.season.days
    return glicko.after_seasons(
        rested(game, rating, since, now), seasons, game[RatingRules].floor, game[RatingRules].keep
    )


async def _read(call: Call) -> dict[str, tuple[Rating, int, int]]:
    return {
        ladder: (as_of(call.game, Rating(*numbers), at, call.now), games, wins)
        for ladder, *numbers, games, wins, at in await call.db.fetch(READ, call.account)
    }


async def exact(call: Call, ladder: str) -> Rating:
    return (await _read(call)).get(ladder, (Rating(),))[0]


async def records(call: Call) -> dict[str, Record]:
    """Of the ladders on which the account has played."""
    return {
        ladder: Record(round(rating.rating), round(rating.deviation), games, wins)
        for ladder, (rating, games, wins) in (await _read(call)).items()
    }


async def store(tx: Locked, ladder: str, rating: Rating, *, games: int, wins: int) -> None:
    await tx.db.run(STORE, tx.account, ladder, *rating, games, wins, tx.now, tx.now + SKEW)
