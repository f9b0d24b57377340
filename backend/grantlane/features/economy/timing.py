"""When a stock refills and a reward is ready. Every time is the server's, in UTC."""

from datetime import datetime, timedelta
from typing import NamedTuple

from grantlane.clock import LONG_AGO, healed
from grantlane.config.periods import next_turn
from grantlane.features.economy.section.model import NamedReward, Offer, Offline


class Tally(NamedTuple):
    """Of an offer's purchases or a reward's claims: how many, and when the last was."""

    times: int = 0
    at: datetime | None = None
    # Time away that an offline reward has yet to pay for, counted up to `at`.
    seconds: float = 0


class Due(NamedTuple):
    """What a claim of a named reward would come to now."""

    # How many times over it is paid. 0 is not at all.
    times: int
    # If it is not, and waiting will help: until when.
    ready_at: datetime | None
    # The time away that it pays for.
    seconds: int
    after: Tally


def bought(offer: Offer, tally: Tally, now: datetime) -> int:
    """How much of the present stock is gone."""
    refilled = offer.every and tally.at and next_turn(offer.every, tally.at) <= now
    return 0 if refilled else tally.times


def due(reward: NamedReward, tally: Tally, saved_at: datetime | None, now: datetime) -> Due:
    if reward.offline:
        tally = with_absence(reward.offline, tally, saved_at, now)
        times = int(tally.seconds // reward.offline.seconds)
        seconds = times * reward.offline.seconds
        return Due(times, None, seconds, Tally(tally.times + 1, tally.at, tally.seconds - seconds))
    ready_at = None
    if tally.at and reward.every:
        ready_at = next_turn(reward.every, tally.at)
    elif tally.at and reward.cooldown is not None:
        ready_at = tally.at + timedelta(seconds=reward.cooldown)
    is_ready = tally.times == 0 or (ready_at is not None and ready_at <= now)
    return Due(int(is_ready), None if is_ready else ready_at, 0, Tally(tally.times + 1, now))


def with_absence(offline: Offline, tally: Tally, saved_at: datetime | None, now: datetime) -> Tally:
    """Add the time since the last save, or since it was last added. A short pause is no absence."""
    if saved_at is None:
        return tally
    away = (now - max(healed(saved_at, now), tally.at or LONG_AGO)).total_seconds()
    return (
        Tally(tally.times, now, min(tally.seconds + away, offline.cap)) if away >= offline.seconds else tally
    )
