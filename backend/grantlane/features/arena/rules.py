"""Tickets, whom to offer, what an attack is worth, and a week's reward."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple
from uuid import UUID

from grantlane.clock import is_ahead
from grantlane.config import periods
from grantlane.config.model import Season
from grantlane.features.arena.section import Arena, Threshold
from grantlane.features.ratings import glicko
from grantlane.features.ratings.glicko import Rating

ATTACKS_A_DAY = 2
# An offer is one of this many nearest its mark, so that everybody at one rating is not sent to one defence.
NEAREST = 3
# A changed team is partly unknown again.
_CHANGED_DEVIATION = 120
# A fight belongs to the week in which it began, so it must end before that week is paid.
_OVERTIME = timedelta(minutes=1)


class Tickets(NamedTuple):
    left: int
    # From when the next one is being earned.
    at: datetime


def refilled(arena: Arena, stored: Tickets | None, now: datetime) -> Tickets:
    if stored is None or is_ahead(stored.at, now):
        return Tickets(arena.tickets, now)
    step = timedelta(seconds=arena.ticket_seconds)
    earned = max((now - stored.at) // step, 0)
    if stored.left + earned >= arena.tickets:
        return Tickets(arena.tickets, now)
    return Tickets(stored.left + earned, stored.at + earned * step)


def next_ticket(arena: Arena, tickets: Tickets) -> datetime | None:
    return tickets.at + timedelta(seconds=arena.ticket_seconds) if tickets.left < arena.tickets else None


def marks(arena: Arena, rating: float, dice: Random) -> list[float]:
    """The hidden ratings to look for opponents at. The last is the tail, so that everybody has somebody to beat."""
    found = [rating + dice.uniform(-arena.band, arena.band) for _ in range(max(arena.opponents - 1, 1))]
    return [*found, rating - arena.band - dice.uniform(0, arena.tail)][: arena.opponents]


def pick(arena: Arena, rating: float, mark: float, near: Sequence[tuple[UUID, float]], dice: Random) -> UUID:
    """Those outside the band and its tail stand in only if nobody is inside."""
    inside = [each for each in near if -arena.band - arena.tail <= each[1] - rating <= arena.band]
    return dice.choice(sorted(inside or near, key=lambda each: (abs(each[1] - mark), each[0]))[:NEAREST])[0]


def settled(attacker: Rating, defence: Rating, tau: float, *, won: bool) -> tuple[Rating, Rating]:
    """One pair: the attacker's visible rating, and the defence's hidden one."""
    return glicko.update(attacker, [(defence, won)], tau), glicko.update(defence, [(attacker, not won)], tau)


def after_change(defence: Rating) -> Rating:
    return defence._replace(deviation=max(defence.deviation, _CHANGED_DEVIATION))


def week_of(moment: datetime) -> str:
    return periods.first_day("week", Season(), moment.date()).isoformat()


def deadline(arena: Arena, now: datetime) -> datetime:
    return min(now + timedelta(seconds=arena.fight_seconds), periods.next_turn("week", now) + _OVERTIME)


def reward_for(arena: Arena, rating: int) -> Threshold | None:
    return next((each for each in arena.rewards if max(rating, 0) >= each.rating), None)
