"""Tell from a patch's paths alone that it moves no item, as most patches do not."""

from collections.abc import Callable, Iterable
from functools import cache

from grantlane.base.document.patch import Operation
from grantlane.base.document.pointer import ANY, Path, leads
from grantlane.config.model import InventoryRules


def may_move_items(operations: Iterable[Operation], rules: InventoryRules) -> bool:
    reaches = _watcher(rules)
    for op, path, _, source in operations:
        if op == "replace":
            if reaches(path):
                return True
        elif op != "test" and (reaches(_shifted(path)) or (op == "move" and reaches(_shifted(source)))):
            return True
    return False


def _shifted(path: Path) -> Path:
    """Adding to an array, or removing from it, can move every other member."""
    return path[:-1] if path and (path[-1] == "-" or path[-1].isdigit()) else path


@cache
def _watcher(rules: InventoryRules) -> Callable[[Path], bool]:
    """Whether a path is at, above or inside some item's uid."""
    uids = [*((*bag, ANY, rules.uid) for bag in rules.bags), *((*slot, rules.uid) for slot in rules.slots)]

    by_start = {start: [each for each in uids if each[0] in (start, ANY)] for start, *_ in [*uids, (ANY,)]}

    def reaches(path: Path) -> bool:
        if not path:
            return True
        for pattern in by_start.get(path[0], by_start[ANY]):  # noqa: SIM110 - a generator costs more than the work
            if leads(pattern, path):
                return True
        return False

    return reaches
