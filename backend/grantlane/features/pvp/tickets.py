"""Join, poll, accept and cancel. Each answers with the player's own ticket, and nothing of anybody else's."""

import math
from datetime import timedelta
from uuid import UUID

from msgspec import Struct

from grantlane.base.errors import Refusal
from grantlane.core import facade
from grantlane.features.pvp import matches, queries, rules
from grantlane.features.pvp.alarm import Alarm
from grantlane.features.pvp.errors import PENALISED
from grantlane.features.pvp.model import ACTIVE, Look, Status
from grantlane.features.pvp.pairing import try_to_pair
from grantlane.features.pvp.section import Queue, QueueList
from grantlane.features.ratings import visible as ratings
from grantlane.platform.call import Call


class OwnTicket(Struct):
    """`seconds` is what is left of the lease or of the ready check. `match` is null until both have accepted."""

    ticket: str
    status: Status
    seconds: float | None
    accepted: bool
    match: UUID | None


def queue_named(call: Call, name: str) -> Queue:
    if name not in call.game[QueueList].by_name:
        raise Refusal("not_found", f"the game has no queue {name!r}")
    return call.game[QueueList].by_name[name]


async def look(call: Call, name: str) -> Look:
    return Look.of(await call.db.one(queries.TICKET, call.account, name))


def shown(call: Call, seen: Look) -> OwnTicket:
    ticket, match = seen.ticket, seen.match
    if ticket is None:
        raise Refusal("not_found", "this account has no ticket in that queue; join it first")
    if ticket.status == "queued":
        left = (ticket.lease_until - seen.now).total_seconds()
        return OwnTicket(
            ticket.id, "queued" if left > 0 else "expired", left if left > 0 else None, False, None
        )
    if ticket.status == "ready_check" and match and match.deadline:
        left, side = max((match.deadline - seen.now).total_seconds(), 0), match.players.index(call.account)
        # Only a poll shows a ready check, since from then on to leave is to dodge.
        status: Status = "ready_check" if match.told[side] else "queued"
        return OwnTicket(ticket.id, status, left, match.accepted[side], None)
    return OwnTicket(ticket.id, ticket.status, None, match is not None, ticket.match_id)


async def join(call: Call, name: str, request_id: str) -> OwnTicket:
    """With a ticket that is still active, or that this request made, it is a poll."""
    queue = queue_named(call, name)
    await _caught_up(call, name)
    async with facade.locked(call) as tx:
        seen = await look(tx, name)
        old = seen.ticket
        if old is None or (old.status not in ACTIVE and old.id != request_id):
            if (
                old
                and (wait := math.ceil((rules.barred_until(old, seen.now) - seen.now).total_seconds())) > 0
            ):
                raise Refusal(PENALISED, f"after a missed match, wait {wait} s to queue again", retry_in=wait)
            rating, lease = await ratings.exact(tx, name), seen.now + timedelta(seconds=queue.lease_seconds)
            await tx.db.run(queries.JOIN, tx.account, name, request_id, rating.rating, seen.now, lease)
            call.kept(Alarm).set(queue.lease_seconds)
    return await poll(call, name)


async def poll(call: Call, name: str) -> OwnTicket:
    queue = queue_named(call, name)
    seen = await _caught_up(call, name)
    if (ticket := seen.ticket) and ticket.status == "queued":
        if rules.is_worn(ticket.lease_until, queue.lease_seconds, seen.now):
            ticket.lease_until = seen.now + timedelta(seconds=queue.lease_seconds)
            await call.db.run(queries.RENEW, call.account, name, ticket.lease_until)
            call.kept(Alarm).set(queue.lease_seconds)
        if await try_to_pair(call, name, ticket, seen.now):
            seen = await look(call, name)
    if (
        (match := seen.match)
        and match.state == "ready_check"
        and not match.told[match.players.index(call.account)]
    ):
        async with matches.held(call, match.id, match.players) as hold:
            hold.match.told[match.players.index(call.account)] = True
        seen = await look(call, name)
    return shown(call, seen)


async def accept(call: Call, name: str, ticket_id: str) -> OwnTicket:
    queue_named(call, name)
    seen = await look(call, name)
    if seen.ticket and seen.ticket.id == ticket_id and (match := seen.match):
        side = match.players.index(call.account)
        # Else this is a late repeat, meant for an earlier ready check.
        if match.told[side]:
            async with matches.held(call, match.id, match.players) as hold:
                await hold.accept(side)
    return await poll(call, name)


async def cancel(call: Call, name: str, ticket_id: str) -> OwnTicket:
    """It ends cancelled, or matched if both had accepted. Another request may move the ticket between two steps."""
    queue_named(call, name)
    while True:
        seen = await _caught_up(call, name)
        if (
            not seen.ticket
            or seen.ticket.id != ticket_id
            or seen.ticket.status not in ("queued", "ready_check")
        ):
            return shown(call, seen)
        if match := seen.match:
            async with matches.held(call, match.id, match.players) as hold:
                await hold.decline(match.players.index(call.account))
        else:
            await call.db.run(queries.CANCEL, call.account, name, ticket_id)


async def _caught_up(call: Call, name: str) -> Look:
    """No answer waits for the alarm: a request deals with its own ticket's deadline."""
    seen = await look(call, name)
    if seen.match and rules.is_overdue(seen.match, seen.now):
        await matches.catch_up(call, seen.match.id, seen.match.players)
    elif (
        (ticket := seen.ticket)
        and ticket.status == "queued"
        and rules.has_lapsed(queue_named(call, name), ticket, seen.now)
    ):
        await call.db.run(queries.EXPIRE, call.account, name, ticket.lease_until)
    else:
        return seen
    return await look(call, name)
