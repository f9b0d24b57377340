from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from msgspec import Meta, Struct

from grantlane.config import bounds
from grantlane.core import facade
from grantlane.features.arena import attacks, defences, view
from grantlane.features.arena.errors import OFFER_EXPIRED
from grantlane.features.arena.view import FightView, Lobby, Log, LogEntry
from grantlane.features.combat.errors import NO_TEAM
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Key
from grantlane.rules import Unit


class Entering(Struct):
    pass


class Attacking(Struct):
    request_id: Key
    offer: Annotated[str, Meta(pattern=r"^[0-9a-f]{56}(?!\n)$")]
    autoplay: bool = True


class OfFight(Struct):
    fight: UUID


class Acting(OfFight):
    """`number` counts from 1, and makes a repeat safe. A null `action` leaves the rest to autoplay."""

    number: Annotated[int, Meta(ge=1, le=bounds.UNITS * bounds.TURNS)]
    action: dict[str, Any] | None


class Dossier(Struct):
    """The first four are null or empty for an account with no defence."""

    hidden_rating: int | None
    hidden_deviation: int | None
    taken_at: datetime | None
    units: list[Unit]
    attacks: list[LogEntry]
    defences: list[LogEntry]


@door("GET", "/api/arena", refusals=("not_found",))
async def read_lobby(call: Call) -> Lobby:
    """The player's rating, tickets and defence, and whom they may attack."""
    return await view.lobby(defences.at_home(call))


@door("POST", "/api/arena/enter", refusals=("not_found",))
async def enter_arena(call: Call, body: Entering) -> Lobby:
    """The same, after making the stored save's team the player's defence, as the daily job would."""
    await defences.snapshot(call)
    return await view.lobby(defences.at_home(call))


@door(
    "POST",
    "/api/arena/attack",
    refusals=("not_found", OFFER_EXPIRED, "not_ready", NO_TEAM, "rule_failed", "key_reused"),
)
async def start_attack(call: Call, body: Attacking) -> FightView:
    """Spend a ticket, and attack with the stored save's team. Until it is won, it counts as lost."""
    async with facade.locked(defences.at_home(call)) as tx:
        return await view.shown(
            tx, await attacks.start(tx, body.request_id, body.offer, autoplay=body.autoplay)
        )


@door("POST", "/api/arena/act", refusals=("not_found", "match_over", "rule_failed", "key_reused"))
async def act_in_fight(call: Call, body: Acting) -> FightView:
    """Make the attacker's next move."""
    async with facade.locked(defences.at_home(call)) as tx:
        return await view.shown(tx, await attacks.act(tx, body.fight, body.number, body.action))


@door("GET", "/api/arena/fight", refusals=("not_found", "rule_failed"))
async def read_fight(call: Call, query: OfFight) -> FightView:
    """One of the player's attacks or defences, with its replay if it has ended."""
    return await view.find(defences.at_home(call), query.fight)


@door("GET", "/api/arena/log", refusals=("not_found",))
async def read_log(call: Call) -> Log:
    """The player's last attacks and defences."""
    return await view.log(defences.at_home(call))


@door("GET", "/api/ops/arena", "ops")
async def read_dossier(call: Call) -> Dossier:
    """The account's defence, with its hidden rating, and its last fights."""
    log, defence = await view.log(defences.at_home(call)), await defences.read(call)
    if defence is None:
        return Dossier(None, None, None, [], log.attacks, log.defences)
    hidden = round(defence.hidden.rating), round(defence.hidden.deviation)
    return Dossier(*hidden, defence.taken_at, list(defence.team.units), log.attacks, log.defences)


DOORS = [read_lobby, enter_arena, start_attack, act_in_fight, read_fight, read_log, read_dossier]
