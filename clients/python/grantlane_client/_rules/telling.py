"""What to show a player of two saves, for a game that names no summary or whose summary is the same in both."""

import re
from fractions import Fraction
from itertools import islice
from typing import Any

from grantlane_client._json.differences import ABSENT, differences, is_time
from grantlane_client._json.pointer import Path, spell
from grantlane_client._rules.wrapper import WRAPPER
from grantlane_client._types import Difference

_SHOWN = 6
_LOOKED_AT = 10_000
# The words that games in English use for how far a player has come, and for what they have.
_PROGRESS = re.compile(
    "level|floor|zone|world|stage|wave|chapter|year|score|rank|xp|highest|best|prestige", re.I
)
_WEALTH = re.compile("gold|coin|money|gem|resource|store|owned|total", re.I)
_YEAR_SECONDS = 365 * 86_400


def telling_differences(mine: Any, theirs: Any, ack_path: Path, now: float) -> list[Difference]:
    """The ack means nothing to a player, and is left out."""
    found = (each for each in differences(mine, theirs) if each[0][: len(ack_path)] != ack_path)
    ranked = sorted(
        islice(found, _LOOKED_AT), key=lambda each: -_gap(each[1], each[2], now) * _worth(each[0])
    )
    # A list of like things would otherwise fill every row with one of their members.
    firsts: dict[Path, int] = {}
    for place, (path, _, _) in enumerate(ranked):
        firsts.setdefault(tuple("*" if step.isdecimal() else step for step in path), place)
    places = list(dict.fromkeys([*firsts.values(), *range(len(ranked))]))
    return [_shown(*ranked[place]) for place in places[:_SHOWN]]


def _shown(path: Path, mine: object, theirs: object) -> Difference:
    difference = Difference(path=spell(path[1:] if path[0] == WRAPPER else path))
    if mine is not ABSENT:
        difference["mine"] = mine
    if theirs is not ABSENT:
        difference["theirs"] = theirs
    return difference


def _worth(path: Path) -> float:
    weight = 100 if _PROGRESS.search(path[-1]) else 10 if any(map(_WEALTH.search, path)) else 1
    return weight / len(path) ** 2


def _gap(a: Any, b: Any, now: float) -> float:
    """From 0 to 1. Progress is mostly numbers, and each side's time is shown anyway."""
    if is_time(a, now, _YEAR_SECONDS) or is_time(b, now, _YEAR_SECONDS):
        return 0
    # A number that is 0 on one side is as a rule a counter which has just started again.
    if not {type(a), type(b)} <= {int, float} or min(a, b) <= 0:
        return 0.1
    # An idle game's integers outgrow a float.
    return 1 - float(Fraction(min(a, b)) / Fraction(max(a, b)))
