"""The two budgets that bound what is credited: a chain's time bank, and the account's spawns."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from grantlane.features.battle.section import BattleRules, Encounter

Reason = Literal["lost", "locked", "rate_cap", "spawn_budget"]

# Only banks that are not full are stored. Past this many the fullest is forgotten, which frees no spawn.
_CHAINS = 32
# Floats drift: 0.3 less 0.1 twice is under 0.1. A budget that is short by no more than this still pays.
_DRIFT = 1e-6


class Budget(NamedTuple):
    spawns: float
    # Seconds in the bank, by chain.
    chains: Mapping[str, float]


def full(rules: BattleRules) -> Budget:
    return Budget(rules.spawn_burst, {})


def refilled(rules: BattleRules, budget: Budget, seconds: float) -> Budget:
    spawns = min(rules.spawn_burst, budget.spawns + seconds * rules.spawns_per_hour / 3600)
    banks = {chain: bank + seconds for chain, bank in budget.chains.items()}
    return Budget(spawns, {chain: bank for chain, bank in banks.items() if bank < rules.bank_seconds})


def spend(rules: BattleRules, budget: Budget, chain: str, encounter: Encounter) -> Budget | Reason:
    bank = budget.chains.get(chain, rules.bank_seconds)
    if bank + _DRIFT < encounter.seconds:
        return "rate_cap"
    if budget.spawns + _DRIFT < encounter.spawns:
        return "spawn_budget"
    others = sorted((left, name) for name, left in budget.chains.items() if name != chain)[: _CHAINS - 1]
    chains = {name: left for left, name in others} | {chain: bank - encounter.seconds}
    return Budget(budget.spawns - encounter.spawns, chains)
