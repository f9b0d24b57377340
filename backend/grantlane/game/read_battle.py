"""[battle] and [encounters]."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from grantlane.document.pointer import Path
from grantlane.game import bounds
from grantlane.game.mistakes import show, suggest
from grantlane.game.model import MAX_INTEGER, BattleRules, DropTable, Encounter
from grantlane.game.node import Node
from grantlane.game.paths import check_path


@dataclass(frozen=True)
class _BestCase:
    """The most that a table's rolls can give."""

    items: int
    currency: Counter[str]


def read_battle(node: Node) -> BattleRules:
    node.allow("bank_seconds", "spawns_per_hour", "spawn_burst")
    return BattleRules(
        bank_seconds=node["bank_seconds"].number(BattleRules.bank_seconds, 0, bounds.SECONDS),
        spawns_per_hour=node["spawns_per_hour"].number(BattleRules.spawns_per_hour, 0, bounds.SPAWNS),
        spawn_burst=node["spawn_burst"].integer(BattleRules.spawn_burst, 0, bounds.SPAWNS),
    )


def read_encounters(
    node: Node, battle: BattleRules | None, drops: Mapping[str, DropTable]
) -> dict[str, Encounter]:
    """`battle` is None when [battle] has mistakes, and so has no caps to hold the costs against."""
    tables = {name: _best_case(table) for name, table in drops.items()}
    return {name: _read_encounter(member, battle, tables) for name, member in node.named()}


def _read_encounter(node: Node, battle: BattleRules | None, tables: Mapping[str, _BestCase]) -> Encounter:
    node.allow("seconds", "spawns", "requires", "drops", "first_drops")
    encounter = Encounter(
        seconds=node["seconds"].number(Encounter.seconds, 0, bounds.SECONDS),
        spawns=node["spawns"].integer(Encounter.spawns, 0, bounds.SPAWNS),
        requires=_read_requires(node["requires"]),
        drops=_read_table_names(node["drops"], tables),
        first_drops=_read_table_names(node["first_drops"], tables),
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


def _read_requires(node: Node) -> dict[Path, int | float]:
    requires = {}
    for text, member in node.members(bounds.PATHS):
        least = member.number(0, -sys.float_info.max, sys.float_info.max)
        if path := check_path(member, text, single=True):
            requires[path] = least
    return requires


def _read_table_names(node: Node, tables: Mapping[str, _BestCase]) -> tuple[str, ...]:
    wanted = "a drop table's name or a list of names"
    elements = [node] if isinstance(node.value, str) else node.elements(bounds.TABLES_PER_ENCOUNTER, wanted)
    names: list[str] = []
    for element in elements:
        if (name := element.text()) is None:
            continue
        if name in tables:
            names.append(name)
        else:
            element.refuse(f"there is no drop table {show(name)}{suggest(name, tables)}")

    items = sum(tables[name].items for name in names)
    if items > bounds.ITEMS_PER_BATTLE:
        node.refuse(f"can drop {items:,} items in one battle; the limit is {bounds.ITEMS_PER_BATTLE:,}")
    for currency, amount in sum((tables[name].currency for name in names), Counter[str]()).items():
        if amount > MAX_INTEGER:
            node.refuse(f"can drop {amount:,} {currency} in one battle; the limit is {MAX_INTEGER:,}")
    return tuple(names)


def _best_case(table: DropTable) -> _BestCase:
    currency = Counter[str]()
    for entry in table.entries:
        for name, (_, highest) in entry.currency.items():
            currency[name] = max(currency[name], highest * table.rolls)
    return _BestCase(table.rolls * max((e.count for e in table.entries if e.item), default=0), currency)
