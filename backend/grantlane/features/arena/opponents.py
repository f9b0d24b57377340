"""Whom a player may attack. The list writes nothing: each offer carries its own seal."""

from hmac import compare_digest
from uuid import UUID

import msgspec
from msgspec import Struct

from grantlane.base.errors import Refusal
from grantlane.clock import SKEW
from grantlane.config import periods
from grantlane.core import names
from grantlane.core.names import Player
from grantlane.features.arena import defences, queries, rules
from grantlane.features.arena.errors import OFFER_EXPIRED
from grantlane.features.ratings.visible import Record
from grantlane.platform.call import Call
from grantlane.platform.web.revocations import BANNED_AMONG
from grantlane.rules import Unit


class Opponent(Struct):
    """`offer` holds until the player's next attack, or midnight. The defence's tactics are not shown."""

    offer: str
    player: Player
    units: list[Unit]


class _Units(Struct):
    units: list[Unit]


async def offered(call: Call, record: Record) -> list[Opponent]:
    """The dice turn with each attack and each day, so asking again draws nothing new."""
    arena, dice = defences.arena_of(call), call.dice("opponents", *_occasion(call, record))
    passed_over, teams = [call.account, *await _spent_today(call)], {}
    for mark in rules.marks(arena, record.rating, dice):
        if near := {row[0]: row for row in await call.db.fetch(queries.NEAR, passed_over, mark, call.now)}:
            rated = [(account, row["rating"]) for account, row in near.items()]
            chosen = rules.pick(arena, record.rating, mark, rated, dice)
            passed_over.append(chosen)
            teams[chosen] = msgspec.json.decode(near[chosen]["team"], type=_Units).units
    named = await names.of(call, teams)
    # By id, so that a place in the list says nothing of a hidden rating.
    return [
        Opponent(_offer(call, record, account), Player(account, named[account]), teams[account])
        for account in sorted(teams)
    ]


async def defender_in(call: Call, record: Record, offer: str) -> UUID:
    defender = UUID(offer[:32])
    is_ours = compare_digest(offer, _offer(call, record, defender))
    if (
        not is_ours
        or defender in await _spent_today(call)
        or await call.db.one(BANNED_AMONG, [defender], call.now)
    ):
        raise expired()
    return defender


def expired() -> Refusal:
    return Refusal(OFFER_EXPIRED, "that opponent is no longer on offer; ask for the list again")


def _offer(call: Call, record: Record, defender: UUID) -> str:
    return defender.hex + call.keyed("offer", defender.hex, *_occasion(call, record))[:12].hex()


def _occasion(call: Call, record: Record) -> tuple[int, str]:
    return record.games, call.now.date().isoformat()


async def _spent_today(call: Call) -> list[UUID]:
    rows = await call.db.fetch(
        queries.SPENT_TODAY, call.account, periods.midnight(call.now.date()), call.now + SKEW
    )
    return [row[0] for row in rows]
