"""Proposes `grow_only`.

Most numbers that rise between two saves can also fall, and one wrong path refuses an honest player's saves.
So the saves can only rule a number out. It takes a name that says "record" to rule one in.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from grantlane.base.document.numbers import Exact, number_in
from grantlane.base.document.pointer import ANY, Path
from grantlane.cli.author.advise import toml
from grantlane.cli.author.advise.shape import Shape, words
from grantlane.cli.author.terminal import pointer, some
from grantlane.cli.author.values import NUMBER, OBJECT, STRING, shown
from grantlane.config.model import SaveRules

# One or two good paths catch a stale save. More only add ways to be wrong.
_PROPOSED = 5
_LISTED = 4
# Unix time from 2014 to 2036, in seconds or milliseconds.
_DATE = re.compile(rb'"?(1[4-9]|20)[0-9]{8}([0-9]{3})?(\.[0-9]+)?"?')


def _set(text: str) -> set[str]:
    return set(text.split())


_RECORD = _set("highest lifetime alltime furthest deepest")
_PROGRESS = _set("floor level zone stage wave depth chapter world rank")
_EXPERIENCE = _set("xp exp experience")
_PRESTIGE = _set(
    "prestige prestiges portal portals ascension ascensions rebirth rebirths eternities realities"
)
_PASSING = _set("this current run session daily weekly season last temp")
_SETTING = _set("options settings setting config auto version")
_CLOCK = _set("time timestamp timer date at start started since tick seed id")
_SPENDABLE = _set(
    "gold coin coins money cash gem gems token tokens dust owned balance currency currencies resources"
)
_SPENDABLE |= _set("energy mana points shards credits fuel wallet souls")

_CLOCKS = "Clocks, seeds and ids, which say nothing of progress and may go back"
_SPENT = "Currencies and stock, which fall when they are spent"
_TOTALS = "Named like totals, which a new run may still reset"
_UNKNOWN = "Rose here, with no sign that they always do"


def advise_growth(root: Shape, items: Sequence[Path]) -> list[str]:
    """`items` are the places of items, whose numbers leave with them."""
    shapes = list(_numbers(root, items))
    resets = any(words(shape.pattern[-1]) & _PRESTIGE for shape in root.walk())
    proposed: list[tuple[int, Shape]] = []
    left_out: dict[str, list[Shape]] = {_TOTALS: [], _SPENT: [], _CLOCKS: [], _UNKNOWN: []}
    for shape in filter(_never_fell, shapes):
        if (rank := _rank(shape.pattern, resets)) and not _holds_a_date(shape):
            proposed.append((rank, shape))
        elif (doubt := _doubt(shape)) == _TOTALS or _rose(shape):
            left_out[doubt].append(shape)
    proposed.sort(key=lambda each: (-each[0], len(each[1].pattern), each[1].pattern))
    chosen = [shape for _, shape in proposed[:_PROPOSED]]
    left_out[_TOTALS] += [shape for _, shape in proposed[_PROPOSED:]]

    lines = toml.comment(
        "Picked by their names. A save in which one falls or vanishes is refused, so keep only those that "
        "your code never lowers."
        if chosen
        else "No grow_only: no number here is named like a lifetime record."
    )
    if resets and chosen:
        lines += toml.comment("The game seems to have a prestige. Check a save from each side of one.")
    lines += toml.path_list("grow_only", ((shape.pattern, _evidence(shape)) for shape in chosen))
    for doubt, group in left_out.items():
        if group:
            group.sort(key=lambda shape: (len(shape.pattern), shape.pattern))
            lines += toml.comment(
                f"Left out. {doubt}: {some([pointer(each.pattern) for each in group], _LISTED)}."
            )
    return lines


def _numbers(parent: Shape, items: Sequence[Path]) -> Iterator[Shape]:
    for shape in parent.children:
        if shape.in_array or shape.pattern in (*items, SaveRules.ack):
            continue
        if _is_numeric(shape):
            yield shape
        elif shape.kinds == {OBJECT} and _name(shape.pattern) & _EXPERIENCE and _is_numeric(shape.every()):
            yield shape.every()
        else:
            yield from _numbers(shape, items)


def _is_numeric(shape: Shape) -> bool:
    if not (shape.kinds <= {NUMBER, STRING} and all(shape.found) and shape.can_be_written()):
        return False
    return all(number_in(value) for found in shape.found for value in found.values())


def _steps(shape: Shape) -> Iterator[tuple[Exact, Exact | None]]:
    for old, new in pairwise(shape.found):
        yield from ((was, number_in(new.get(path))) for path in old if (was := number_in(old[path])))


def _never_fell(shape: Shape) -> bool:
    return all(new is not None and not new < old for old, new in _steps(shape))


def _rose(shape: Shape) -> bool:
    return any(new is not None and old < new for old, new in _steps(shape))


def _holds_a_date(shape: Shape) -> bool:
    return all(_DATE.fullmatch(bytes(value)) for found in shape.found for value in found.values())


def _name(pattern: Path) -> set[str]:
    return words(next(token for token in reversed(pattern) if token != ANY))


def _rank(pattern: Path, resets: bool) -> int:
    """0 for a name that does not promise growth. With a prestige, a plain total is often of one run."""
    name, way = _name(pattern), words(*pattern)
    lasting = bool(name & _RECORD) or {"all", "time"} <= name
    if way & (_PASSING | _SETTING) or (name & _CLOCK and not ({"all", "time"} <= name or "played" in name)):
        return 0
    if (lasting and name & _PROGRESS) or ("total" in name and name & _PRESTIGE):
        return 4
    if (lasting and len(name) > 1) or ("total" in name and "records" in words(pattern[0])):
        return 3
    if resets:
        return 0
    if name & {"max", "best"} and name & _PROGRESS:
        return 3
    if "total" in name and (not way & _SPENDABLE or name & {"earned", "spent", "collected"}):
        return 2
    return (
        1 if name & _EXPERIENCE and not name & {"next", "to", "needed", "bonus", "rate", "multiplier"} else 0
    )


def _doubt(shape: Shape) -> str:
    name, way = _name(shape.pattern), words(*shape.pattern)
    if name & _CLOCK or _holds_a_date(shape):
        return _CLOCKS
    if name & ({"total"} | _RECORD) and not way & (_PASSING | _SETTING):
        return _TOTALS
    return _SPENT if way & _SPENDABLE else _UNKNOWN


def _evidence(shape: Shape) -> str:
    first, last = ([shown(value) for value in found.values()] for found in (shape.found[0], shape.found[-1]))
    if len(shape.found) == 1:
        seen = f"is {some(last)}"
    else:
        seen = f"rose from {some(first)} to {some(last)}" if _rose(shape) else f"stayed at {some(last)}"
    spendable = _name(shape.pattern) & _EXPERIENCE
    return f"{seen}; wrong if a level-up spends it" if spendable else seen
