"""A match, as its two players use it: turns, reports, and the polls that show they are still there."""

from datetime import datetime
from uuid import UUID

import msgspec
from msgspec import Raw, Struct

from grantlane.base.document.text import MAX_DEPTH, TooDeep, check_depth
from grantlane.base.errors import Refusal
from grantlane.core import names
from grantlane.core.names import Player
from grantlane.features.pvp import matches, queries, rules
from grantlane.features.pvp.model import Ending, Match, Result
from grantlane.platform.call import Call
from grantlane.platform.web.fields import JsonObject

TURNS = 5000
TURN_BYTES = 16_384
_TURN_DEPTH = 32
_PAGE = 200


class Turn(Struct):
    """`seq` orders the turns of both sides."""

    seq: int
    side: int
    data: JsonObject


class Settled(Struct):
    """`result` is null if no rating moved."""

    ending: Ending
    result: Result | None
    rating_change: int


class OwnMatch(Struct):
    """`turns` are those after `after`; if there are `more`, ask again. `sent` counts the player's own.

    `seconds` is how long the player has to be heard from, or to report once the opponent has.
    `move_seconds` is what the side that is `to_move` has left, where the game judges the match.
    """

    match: UUID
    queue: str
    side: int
    opponent: Player
    # The same for both, for a game that needs shared chance.
    seed: str
    turns: list[Turn]
    more: bool
    sent: int
    report: Result | None
    opponent_report: Result | None
    seconds: float | None
    settled: Settled | None
    to_move: int | None
    move_seconds: float | None


async def watch(call: Call, match_id: UUID, after: int) -> OwnMatch:
    now, match, side = await _find(call, match_id)
    if match.deadline:
        silence = matches.rules_of(call, match.queue).silence_seconds
        if rules.is_overdue(match, now) or (
            rules.can_renew(match, side) and rules.is_worn(match.due[side], silence, now)
        ):
            async with matches.held(call, match.id, match.players) as hold:
                hold.hear(side)
            now, match = hold.now, hold.match
    return await _shown(call, now, match, after)


async def send(call: Call, match_id: UUID, number: int, data: Raw, after: int) -> OwnMatch:
    text = bytes(data)
    _require_readable(text)
    _, match, side = await _find(call, match_id)
    async with matches.held(call, match.id, match.players) as hold:
        match = hold.match
        if number <= match.turns[side]:
            if await call.db.value(queries.TURN, match.id, side, number) != text:
                raise Refusal("key_reused", f"this player's turn {number} was something else")
        elif number > match.turns[side] + 1:
            raise Refusal("bad_request", f"this player's next turn is number {match.turns[side] + 1}")
        elif match.state == "playing":
            await hold.add_turn(side, text)
    if number > match.turns[side]:
        raise Refusal("match_over", "the match has ended")
    return await _shown(call, hold.now, match, after)


async def report(call: Call, match_id: UUID, result: Result, after: int) -> OwnMatch:
    """A report that comes after the end changes nothing."""
    _, match, side = await _find(call, match_id)
    async with matches.held(call, match.id, match.players) as hold:
        if hold.match.reports[side] not in (None, result):
            raise Refusal("key_reused", f"this player has already reported a {hold.match.reports[side]}")
        if hold.match.state == "playing":
            await hold.report(side, result)
    return await _shown(call, hold.now, hold.match, after)


def _require_readable(text: bytes) -> None:
    """A turn that the opponent's JSON parser refused would spoil their every answer, and so silence them."""
    if len(text) > TURN_BYTES:
        raise Refusal("too_large", f"a turn is at most {TURN_BYTES} bytes", limit=TURN_BYTES, bytes=len(text))
    try:
        check_depth(text, MAX_DEPTH - _TURN_DEPTH)
        msgspec.json.decode(text, type=dict)
    except TooDeep:
        raise Refusal("bad_request", f"`data` is nested more than {_TURN_DEPTH} levels deep") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(
            "bad_request", f"`data` must be a JSON object that any client can read: {error}"
        ) from None


async def _find(call: Call, match_id: UUID) -> tuple[datetime, Match, int]:
    row = await call.db.one(queries.MATCH, match_id)
    match = Match(*tuple(row)[1:]) if row else None
    if not (row and match and call.account in match.players and all(match.accepted)):
        raise Refusal("not_found", f"this account has no match {match_id}")
    return row[0], match, match.players.index(call.account)


async def _shown(call: Call, now: datetime, match: Match, after: int) -> OwnMatch:
    side = match.players.index(call.account)
    other, last = match.players[1 - side], sum(match.turns)
    rows = await call.db.fetch(queries.TURNS, match.id, after, last, _PAGE) if last > after else []
    settled = None
    if match.ending:
        result = None if match.score is None else rules.result_for(side, match.score)
        settled = Settled(match.ending, result, match.changes[side])
    return OwnMatch(
        match=match.id,
        queue=match.queue,
        side=side,
        opponent=Player(other, (await names.of(call, [other]))[other]),
        seed=match.seed,
        turns=[Turn(seq, by, Raw(data)) for seq, by, data in rows],
        more=last > after + len(rows),
        sent=match.turns[side],
        report=match.reports[side],
        opponent_report=match.reports[1 - side],
        seconds=None if settled or match.reports[side] else max((match.due[side] - now).total_seconds(), 0),
        settled=settled,
        to_move=match.to_move,
        move_seconds=max((match.move_due - now).total_seconds(), 0) if match.move_due else None,
    )
