"""[battle] and [encounters]."""

from grantlane.config import bounds
from grantlane.config.model import BattleRules, Encounter, Fighters, Gives
from grantlane.config.node import Node
from grantlane.config.paths import read_requires
from grantlane.config.read_fighters import read_foes, read_tactics
from grantlane.config.tables import Tables


def read_battle(node: Node) -> BattleRules:
    node.allow("bank_seconds", "spawns_per_hour", "spawn_burst")
    return BattleRules(
        bank_seconds=node["bank_seconds"].number(BattleRules.bank_seconds, 0, bounds.SECONDS),
        spawns_per_hour=node["spawns_per_hour"].number(BattleRules.spawns_per_hour, 0, bounds.SPAWNS),
        spawn_burst=node["spawn_burst"].integer(BattleRules.spawn_burst, 0, bounds.SPAWNS),
    )


def read_encounters(
    node: Node, battle: BattleRules | None, tables: Tables, fighters: Fighters | None
) -> dict[str, Encounter]:
    """`battle` is None when [battle] has mistakes, and so has no caps to hold the costs against."""
    return {name: _read_encounter(member, battle, tables, fighters) for name, member in node.named()}


def _read_encounter(
    node: Node, battle: BattleRules | None, tables: Tables, fighters: Fighters | None
) -> Encounter:
    node.allow("seconds", "spawns", "requires", "drops", "first_drops", "resolved", "foes", "tactics")
    encounter = Encounter(
        seconds=node["seconds"].number(Encounter.seconds, 0, bounds.SECONDS),
        spawns=node["spawns"].integer(Encounter.spawns, 0, bounds.SPAWNS),
        requires=read_requires(node["requires"]),
        drops=_read_drops(node["drops"], tables),
        first_drops=_read_drops(node["first_drops"], tables),
        foes=read_foes(node, fighters),
        tactics=read_tactics(node["tactics"]),
    )
    if battle is None:
        return encounter
    for key, cost, cap_key, cap in (
        ("seconds", encounter.seconds, "bank_seconds", battle.bank_seconds),
        ("spawns", encounter.spawns, "spawn_burst", battle.spawn_burst),
    ):
        if cost > cap and node[key].value in (None, cost):
            node[key].refuse(f"{cost} is more than battle.{cap_key} ({cap}), so no win could be credited")
    return encounter


def _read_drops(node: Node, tables: Tables) -> tuple[str, ...]:
    names = tables.read_names(node)
    for what, limit in tables.best_case(Gives(drops=names)).excesses():
        node.refuse(f"can drop {what} in one battle; the limit is {limit:,}")
    return names
