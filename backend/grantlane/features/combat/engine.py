"""The built-in engine: deterministic, and in integers only. docs/reference/arena.md states its rules.

Stored replays and games' own ports depend on every step here, so none may change.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grantlane.features.combat.dice import Dice
from grantlane.rules import Bout, Fight, IllegalAction, Team

# Percentages of damage.
_ROLL_LOW, _ROLL_STEPS = 85, 31
_ULTIMATE, _BUFFED, _DEBUFFED = 220, 135, 75

_Choice = tuple[str, "_Unit | None"]


@dataclass(slots=True)
class _Unit:
    side: "_Side"
    place: int
    health: int
    attack: int
    defence: int
    speed: int
    has_ultimate: bool = True


class _Side:
    def __init__(self, name: str, team: Team) -> None:
        self.name = name
        self.units = [
            _Unit(self, place, max(stats["health"], 1), stats["attack"], stats["defence"], stats["speed"])
            for place, stats in enumerate(unit.stats for unit in team.units)
        ]
        # A setting that is none of its choices takes the default.
        tactics = team.tactics
        ultimate = tactics.get("ultimate")
        self.ultimate_turn = 0 if ultimate == "never" else ultimate if _is_among(ultimate, (1, 2, 3)) else 3
        self.support = ["debuff", "buff"] if tactics.get("first") == "debuffs" else ["buff", "debuff"]
        self.target = tactics.get("target")

    def standing(self) -> list[_Unit]:
        return [unit for unit in self.units if unit.health]


def run(fight: Fight) -> Bout:
    ours, theirs = _Side("attacker", fight.attacker), _Side("defender", fight.defender)
    dice, actions = Dice(fight.seed), list(reversed(fight.actions))
    # At equal speed the sides alternate, and a toss says which starts. A side that always did would nearly always win.
    tossed = [*ours.units, *theirs.units] if dice.below(2) else [*theirs.units, *ours.units]
    order = sorted(tossed, key=lambda unit: (-unit.speed, unit.place))
    events: list[dict[str, Any]] = []
    for turn in range(1, fight.turns + 1):
        for unit in order:
            if not unit.health:
                continue
            enemy = theirs if unit.side is ours else ours
            if unit.side is ours and actions:
                move, target = _checked(actions.pop(), unit, enemy)
            elif unit.side is ours and not fight.autoplay:
                targets = [each.place for each in enemy.standing()]
                return Bout(
                    events,
                    None,
                    {"turn": turn, "unit": unit.place, "moves": _moves(unit), "targets": targets},
                )
            else:
                move, target = _by_tactics(unit, enemy, turn)
            event = {"turn": turn, "side": unit.side.name, "unit": unit.place, "move": move}
            if target is None:
                unit.side.support.remove(move)
            else:
                event |= _strike(unit, move, target, dice)
            events.append(event)
            if target and not target.health and not enemy.standing():
                return Bout(events, "attacker" if unit.side is ours else "defender")
    return Bout(events, "defender")


def _is_among(value: object, numbers: tuple[int, ...]) -> bool:
    """To Python, true is 1."""
    return not isinstance(value, bool) and value in numbers


def _moves(unit: _Unit) -> list[str]:
    return ["attack", *["ultimate"] * unit.has_ultimate, *sorted(unit.side.support)]


def _checked(action: Mapping[str, Any], unit: _Unit, enemy: _Side) -> _Choice:
    move = action.get("move")
    if move not in _moves(unit):
        raise IllegalAction(f"`move` must be one of {', '.join(_moves(unit))}")
    if move in ("buff", "debuff"):
        return move, None
    places = tuple(each.place for each in enemy.standing())
    if not _is_among(target := action.get("target", places[0]), places):
        raise IllegalAction(f"`target` must be one of {', '.join(map(str, places))}")
    return str(move), enemy.units[int(target)]


def _by_tactics(unit: _Unit, enemy: _Side, turn: int) -> _Choice:
    side, standing = unit.side, enemy.standing()
    unleashes = unit.has_ultimate and turn == side.ultimate_turn
    if side.support and not unleashes:
        return side.support[0], None
    if side.target == "strongest":
        target = max(standing, key=lambda each: each.attack)
    else:
        target = standing[0] if side.target == "first" else min(standing, key=lambda each: each.health)
    return "ultimate" if unleashes else "attack", target


def _strike(unit: _Unit, move: str, target: _Unit, dice: Dice) -> dict[str, int]:
    damage = unit.attack * (_ROLL_LOW + dice.below(_ROLL_STEPS)) // 100
    if move == "ultimate":
        damage, unit.has_ultimate = damage * _ULTIMATE // 100, False
    if "buff" not in unit.side.support:
        damage = damage * _BUFFED // 100
    if "debuff" not in target.side.support:
        damage = damage * _DEBUFFED // 100
    damage = max(damage - target.defence, 1)
    target.health = max(target.health - damage, 0)
    return {"target": target.place, "damage": damage, "health": target.health}
