from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from grantlane.features.pvp import play, tickets
from grantlane.features.pvp.errors import PENALISED
from grantlane.features.pvp.model import Result
from grantlane.features.pvp.play import OwnMatch
from grantlane.features.pvp.section import QueueList
from grantlane.features.pvp.tickets import OwnTicket
from grantlane.features.ratings import visible as ratings
from grantlane.features.ratings.visible import Record
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import JsonObject, Key, Name


class InQueue(Struct):
    queue: Name


class Joining(InQueue):
    request_id: Key


class OfTicket(InQueue):
    ticket: Key


class OfMatch(Struct, kw_only=True):
    """`after` is the `seq` of the last turn that the client has."""

    match: UUID
    after: Annotated[int, Meta(ge=0, le=2 * play.TURNS)] = 0


class Sending(OfMatch):
    """`number` counts the player's own turns from 1, and makes a repeat safe."""

    number: Annotated[int, Meta(ge=1, le=play.TURNS)]
    data: JsonObject


class Reporting(OfMatch):
    result: Result


class InQueues(Struct):
    record: Record
    ticket: OwnTicket | None


class Queues(Struct):
    queues: dict[str, InQueues]


@door("GET", "/api/pvp")
async def list_queues(call: Call) -> Queues:
    """The player's rating and last ticket in each queue. It renews nothing."""
    records, listed = await ratings.records(call), {}
    for name in call.game[QueueList].by_name:
        seen = await tickets.look(call, name)
        listed[name] = InQueues(
            records.get(name, Record()), tickets.shown(call, seen) if seen.ticket else None
        )
    return Queues(listed)


@door("POST", "/api/pvp/join", refusals=("not_found", PENALISED))
async def join_queue(call: Call, body: Joining) -> OwnTicket:
    """Take a ticket. A player who has an active one gets that one."""
    return await tickets.join(call, body.queue, body.request_id)


@door("POST", "/api/pvp/poll", refusals=("not_found",), vital=True)
async def poll_ticket(call: Call, body: InQueue) -> OwnTicket:
    """Renew the ticket's lease, and look for an opponent."""
    return await tickets.poll(call, body.queue)


@door("POST", "/api/pvp/accept", refusals=("not_found",), vital=True)
async def accept_match(call: Call, body: OfTicket) -> OwnTicket:
    """Pass the ready check. It does nothing until a join or a poll has shown the player that check."""
    return await tickets.accept(call, body.queue, body.ticket)


@door("POST", "/api/pvp/cancel", refusals=("not_found",), vital=True)
async def cancel_ticket(call: Call, body: OfTicket) -> OwnTicket:
    """Leave the queue, or decline the ready check. If both had accepted, the answer is `matched`."""
    return await tickets.cancel(call, body.queue, body.ticket)


@door("POST", "/api/pvp/match", refusals=("not_found",), vital=True)
async def watch_match(call: Call, body: OfMatch) -> OwnMatch:
    """Get new turns and the outcome, and show that the player is still there."""
    return await play.watch(call, body.match, body.after)


@door("POST", "/api/pvp/turn", refusals=("not_found", "match_over", "key_reused", "rule_failed"), vital=True)
async def send_turn(call: Call, body: Sending) -> OwnMatch:
    """Add a turn. The server orders and relays turns. Only the game's `judge_match` reads them."""
    return await play.send(call, body.match, body.number, body.data, body.after)


@door("POST", "/api/pvp/report", refusals=("not_found", "key_reused"), vital=True)
async def report_result(call: Call, body: Reporting) -> OwnMatch:
    """Say how the match ended for this player. It settles once both have. Before a judge, only a loss counts."""
    return await play.report(call, body.match, body.result, body.after)


DOORS = [
    list_queues,
    join_queue,
    poll_ticket,
    accept_match,
    cancel_ticket,
    watch_match,
    send_turn,
    report_result,
]
