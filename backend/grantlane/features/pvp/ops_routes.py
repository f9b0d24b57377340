"""What support can see of the queues."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct
from msgspec.structs import astuple

from grantlane.features.pvp import queries, rules
from grantlane.features.pvp.model import Ending, Match, Result
from grantlane.features.pvp.section import QueueList
from grantlane.features.ratings import visible as ratings
from grantlane.platform.call import Call
from grantlane.platform.web.door import door


class QueueSize(Struct):
    """`ready_checks` and `playing` count matches."""

    queue: str
    waiting: int = 0
    ready_checks: int = 0
    playing: int = 0


class Waiting(Struct):
    queue: str
    account_id: UUID
    rating: int
    seconds: int


class PastMatch(Struct):
    """`result` is the first player's."""

    match: UUID
    queue: str
    made_at: datetime
    players: list[UUID]
    state: str
    reports: list[Result | None]
    ending: Ending | None
    result: Result | None


class QueueReport(Struct):
    """`tickets` are the 200 that have waited longest, and `matches` the last 50."""

    queues: list[QueueSize]
    tickets: list[Waiting]
    matches: list[PastMatch]


class OnLadder(ratings.Record, kw_only=True):
    ladder: str


class Ladders(Struct):
    ratings: list[OnLadder]


@door("GET", "/api/ops/pvpq", "ops_all", aliases=("/api/backup/pvpq",))
async def show_queues(call: Call) -> QueueReport:
    """Who is waiting, and the last matches."""
    sizes = {name: QueueSize(name) for name in call.game[QueueList].by_name}
    waiting = await call.db.fetch(queries.WAITING)
    for row in waiting:
        sizes.setdefault(row["queue"], QueueSize(row["queue"])).waiting = row["waiting"]
    for name, state, count in await call.db.fetch(queries.IN_PLAY):
        setattr(
            sizes.setdefault(name, QueueSize(name)),
            "playing" if state == "playing" else "ready_checks",
            count,
        )
    return QueueReport(
        list(sizes.values()),
        [
            Waiting(row["queue"], row["account_id"], round(row["rating"]), int(row["waited"]))
            for row in waiting
        ],
        [_past(Match(*row)) for row in await call.db.fetch(queries.LAST_MATCHES)],
    )


def _past(match: Match) -> PastMatch:
    result = None if match.score is None else rules.result_for(0, match.score)
    return PastMatch(
        match.id, match.queue, match.made_at, match.players, match.state, match.reports, match.ending, result
    )


@door("GET", "/api/ops/ratings", "ops")
async def list_ratings(call: Call) -> Ladders:
    """The account's visible rating on each ladder on which it has played."""
    records = await ratings.records(call)
    return Ladders([OnLadder(*astuple(record), ladder=ladder) for ladder, record in records.items()])


DOORS = [show_queues, list_ratings]
