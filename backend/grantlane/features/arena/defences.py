"""The snapshot of a player's team that others attack, and its hidden rating."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import msgspec
from asyncpg import Record

from grantlane.base.errors import Refusal
from grantlane.core import facade
from grantlane.features.arena import queries, rules
from grantlane.features.arena.section import Arena
from grantlane.features.combat import loadout
from grantlane.features.combat.section import Fighters
from grantlane.features.ratings import visible as ratings
from grantlane.features.ratings.glicko import Rating
from grantlane.platform.call import Call
from grantlane.rules import Team


class Defence(NamedTuple):
    team: Team
    taken_at: datetime
    # It is a measure of the team, so no season resets it.
    hidden: Rating


def arena_of(call: Call) -> Arena:
    if (arena := call.game.get(Arena)) is None:
        raise Refusal("not_found", "the game has no [arena]")
    return arena


def at_home(call: Call) -> Call:
    """About the one realm that fields an account's team, whichever realm asked."""
    arena_of(call)
    fighters = call.game.get(Fighters)
    assert fighters is not None
    return replace(call, realm=fighters.realm)


def of_row(call: Call, row: Record | None) -> Defence | None:
    if row is None or row["team"] is None:
        return None
    return Defence(msgspec.json.decode(row["team"], type=Team), row["taken_at"], _hidden(call, row))


async def read(call: Call) -> Defence | None:
    return of_row(call, await call.db.one(queries.DEFENCE, call.account))


async def snapshot(call: Call) -> None:
    """An unchanged team writes nothing, and a save with no team leaves the arena but keeps its rating."""
    async with facade.locked(at_home(call)) as tx:
        team = await loadout.team_of(tx)
        text = msgspec.json.encode(team, order="deterministic").decode() if team else None
        if text != await tx.db.value(queries.DEFENCE, tx.account):
            old = await tx.db.one(queries.HOLD_DEFENCE, tx.account)
            hidden = rules.after_change(_hidden(tx, old)) if old else Rating()
            await tx.db.run(queries.STORE_DEFENCE, tx.account, text, tx.now, tx.now, *hidden)


def _hidden(call: Call, row: Record) -> Rating:
    _, _, rated_at, *numbers = row
    return ratings.rested(call.game, Rating(*numbers), rated_at, call.now)
