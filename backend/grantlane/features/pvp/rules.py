"""Who may meet, what a dodge costs, and when a match is over. `now` is the database's clock."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from grantlane.clock import LONG_AGO, healed, is_ahead
from grantlane.features.pvp.model import Ending, Match, Result, Ticket
from grantlane.features.pvp.section import Queue

_LONGEST_PENALTY = 3600
_FORGIVEN_AFTER = timedelta(days=1)
_SCORES: dict[Result, float] = {"win": 1, "draw": 0.5, "loss": 0}
# A lease is renewed once this share of it has gone, so most polls write nothing.
_WORN = 0.25
# How far back disputes count.
RECENT_MATCHES = 10
# How many more opponents a player must have had disputes with than the other, to be taken for the cause.
_HABIT = 2


def band(queue: Queue, ticket: Ticket, now: datetime) -> float:
    return queue.band + queue.band_per_second * max((now - ticket.queued_at).total_seconds(), 0)


def is_worn(until: datetime, seconds: float, now: datetime) -> bool:
    return (until - now).total_seconds() < seconds * (1 - _WORN)


def has_lapsed(queue: Queue, ticket: Ticket, now: datetime) -> bool:
    """Of a queued ticket. A lease that was given on a wrong clock has lapsed too."""
    leased_at = ticket.lease_until - timedelta(seconds=queue.lease_seconds)
    return ticket.lease_until <= now or is_ahead(leased_at, now)


def is_overdue(match: Match, now: datetime) -> bool:
    """Whether it needs looking at."""
    return match.deadline is not None and (match.deadline <= now or is_ahead(match.made_at, now))


def barred_until(ticket: Ticket, now: datetime) -> datetime:
    """No penalty lasts as long as SKEW, so one that ends later was given on a wrong clock."""
    return healed(ticket.barred_until or LONG_AGO, now)


def penalty(queue: Queue, ticket: Ticket, now: datetime) -> tuple[int, datetime]:
    """The count of dodges with this one, and when the player may queue again."""
    earlier = ticket.dodges if now < barred_until(ticket, now) + _FORGIVEN_AFTER else 0
    seconds = min(queue.penalty_seconds * 2 ** min(earlier, 32), _LONGEST_PENALTY)
    return earlier + 1, now + timedelta(seconds=seconds)


def score_of(side: int, result: Result) -> float:
    """As the first player's."""
    return 1 - _SCORES[result] if side else _SCORES[result]


def result_for(side: int, score: float) -> Result:
    return next(result for result in _SCORES if score_of(side, result) == score)


def can_renew(match: Match, side: int) -> bool:
    """Once the other has reported, a player has one last wait in which to report too, however much they send."""
    return match.reports[1 - side] is None


def is_there(queue: Queue, match: Match, side: int, now: datetime) -> bool:
    """Silence counts only for a player who was being heard. When the server is away, both fall silent."""
    return (match.due[side] - now).total_seconds() > queue.silence_seconds / 2


def is_out_of_time(queue: Queue, match: Match, now: datetime) -> bool:
    return _cap(queue, match) <= now


def verdict(queue: Queue, match: Match, now: datetime) -> tuple[Ending, float | None] | None:
    """Of a match in play: how it ends, and the first player's score. None while it goes on."""
    if is_ahead(match.made_at, now):
        return "abandoned", None
    said = [score_of(side, report) for side, report in enumerate(match.reports) if report]
    if len(said) == 2:
        return ("agreed", said[0]) if said[0] == said[1] else ("disputed", None)
    if said:
        reporter = 1 - match.reports.index(None)
        if match.due[1 - reporter] > now:
            return None
        stands = match.reports[reporter] == "loss" or is_there(queue, match, reporter, now)
        return ("silence", said[0]) if stands else ("abandoned", None)
    if max(match.due) <= now or is_out_of_time(queue, match, now):
        return "abandoned", None
    for side in (0, 1):
        if is_there(queue, match, side, now):
            if match.to_move == 1 - side and match.move_due and match.move_due <= now:
                return "late", score_of(side, "win")
            if match.due[1 - side] <= now:
                return "silence", score_of(side, "win")
    return None


def conceder(match: Match, side: int) -> int | None:
    """Who has given the match up, once `side` has reported. A loss needs no support, and the first one stands."""
    own, other = match.reports[side], match.reports[1 - side]
    if other == "loss" and own != "win":
        return 1 - side
    return side if own == "loss" and (match.judged or other == "draw") else None


def disputer(disputes: Sequence[Sequence[UUID | None]]) -> int | None:
    """The side that keeps causing them, if either does. Opponents count once, so no one player can mark another."""
    first, second = (len(set(each) - {None}) for each in disputes)
    return None if abs(first - second) < _HABIT else int(second > first)


def next_deadline(queue: Queue, match: Match, now: datetime) -> datetime:
    """Of a match that has no verdict."""
    if any(match.reports):
        return match.due[match.reports.index(None)]
    return min(_cap(queue, match), *(due for due in (*match.due, match.move_due) if due and due > now))


def _cap(queue: Queue, match: Match) -> datetime:
    return match.made_at + timedelta(seconds=queue.match_seconds)
