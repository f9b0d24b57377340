"""Drop tables as other sections name them, and the most that one grant can hold."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grantlane.config import bounds
from grantlane.config.mistakes import show, suggest
from grantlane.config.model import MAX_INTEGER, DropTable, Gives
from grantlane.config.node import Node


@dataclass(frozen=True)
class BestCase:
    """What the luckiest rolls give. `currency` has no amount of 0."""

    items: int
    currency: Counter[str]

    def excesses(self) -> Iterator[tuple[str, int]]:
        """All that one grant cannot hold, each with its limit."""
        if self.items > bounds.ITEMS_PER_BATTLE:
            yield f"{self.items:,} items", bounds.ITEMS_PER_BATTLE
        for name, amount in self.currency.items():
            if amount > MAX_INTEGER:
                yield f"{amount:,} {name}", MAX_INTEGER


class Tables:
    def __init__(self, drops: Mapping[str, DropTable]) -> None:
        self._best = {name: _best_case(table) for name, table in drops.items()}

    def read_names(self, node: Node) -> tuple[str, ...]:
        wanted = "a drop table's name or a list of names"
        elements = [node] if isinstance(node.value, str) else node.elements(bounds.TABLES_PER_GRANT, wanted)
        names: list[str] = []
        for element in elements:
            if (name := element.text()) is None:
                continue
            if name in self._best:
                names.append(name)
            else:
                element.refuse(f"there is no drop table {show(name)}{suggest(name, self._best)}")
        return tuple(names)

    def best_case(self, gives: Gives) -> BestCase:
        rolled = [self._best[name] for name in gives.drops]
        return BestCase(
            len(gives.items) + sum(table.items for table in rolled),
            sum((table.currency for table in rolled), +Counter(gives.currency)),
        )


def _best_case(table: DropTable) -> BestCase:
    currency = Counter[str]()
    for entry in table.entries:
        for name, (_, highest) in entry.currency.items():
            currency[name] = max(currency[name], highest * table.rolls)
    return BestCase(table.rolls * max((e.count for e in table.entries if e.item), default=0), +currency)
