"""Settle one battle."""

import msgspec
from msgspec import Struct

from grantlane import facts
from grantlane.battle import queries, rules
from grantlane.battle.rules import Reason
from grantlane.errors import Refusal
from grantlane.facade import Locked, keys
from grantlane.game.model import Encounter
from grantlane.grants import lane, rolls
from grantlane.grants.model import Grant
from grantlane.save.fence import holding
from grantlane.save.progress import meets
from grantlane.web.fields import Key

SOURCE = "battle"


class Battle(Struct):
    epoch: Key
    event_id: Key
    chain: Key
    encounter: Key
    won: bool


class Outcome(Struct):
    """`grant` is null when nothing dropped. It is also offered as pending, until a save acks it."""

    credited: bool
    reason: Reason | None
    grant: Grant | None
    replayed: bool = False


async def fight(tx: Locked, battle: Battle) -> Outcome:
    gid = f"drop:{battle.event_id}"
    digest = keys.digest_of(battle.chain, battle.encounter, battle.won)
    # A battle that dropped something is remembered by its grant, and any other by a row of its own.
    if grant := await lane.replay(tx, SOURCE, gid, digest):
        return Outcome(True, None, grant, replayed=True)
    if first := await keys.recall(tx, SOURCE, battle.event_id, digest, Outcome):
        return Outcome(first.credited, first.reason, None, replayed=True)
    encounter = tx.game.encounters.get(battle.encounter)
    if encounter is None:
        raise Refusal("bad_request", f"the game has no encounter {battle.encounter!r}")
    head = await holding(tx, battle.epoch)

    reason = await _credit(tx, battle, encounter)
    if reason:
        tx.flag(f"battle_{reason}", f"{battle.encounter}, event {battle.event_id}")
    else:
        await facts.tell(tx, facts.Won(battle.encounter))
        tables = encounter.drops
        where = (tx.account, tx.realm, battle.encounter)
        if encounter.first_drops and await tx.db.run(queries.FIRST_WIN, *where, head.generation):
            tables = encounter.first_drops
        if reward := rolls.roll(tx.game, tables, tx.dice(SOURCE, battle.encounter, battle.event_id)):
            return Outcome(
                True, None, await lane.mint(tx, SOURCE, gid, reward, digest, encounter=battle.encounter)
            )
    outcome = Outcome(reason is None, reason, None)
    await keys.remember(tx, SOURCE, battle.event_id, digest, outcome)
    return outcome


async def _credit(tx: Locked, battle: Battle, encounter: Encounter) -> Reason | None:
    """Pay for a win from the budgets, or say why it does not count."""
    if not battle.won:
        return "lost"
    if not await meets(tx, encounter.requires):
        return "locked"
    budget, at = rules.full(tx.game.battle), tx.now
    if row := await tx.db.one(queries.READ_BUDGET, tx.account):
        # Another server's clock may be ahead. No second is counted twice.
        at = max(tx.now, row["at"])
        budget = rules.Budget(row["spawns"], msgspec.json.decode(row["chains"]))
        budget = rules.refilled(tx.game.battle, budget, (at - row["at"]).total_seconds())
    left = rules.spend(tx.game.battle, budget, f"{tx.realm}\n{battle.chain}", encounter)
    if isinstance(left, str):
        return left
    await tx.db.run(
        queries.SET_BUDGET, tx.account, left.spawns, msgspec.json.encode(left.chains).decode(), at
    )
    return None
