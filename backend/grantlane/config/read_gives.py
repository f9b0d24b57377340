"""What a section gives: items, currency, an `extra` and drops."""

from collections.abc import Mapping
from dataclasses import dataclass

from grantlane.config.descriptors import Descriptors
from grantlane.config.model import Currency, Gives
from grantlane.config.node import Node
from grantlane.config.read_rewards import read_extra, read_paid
from grantlane.config.tables import Tables

GIVES = ("items", "currency", "extra", "drops")
NOTHING = "gives nothing; add items, currency, extra or drops"


@dataclass(frozen=True)
class Stores:
    """All that a section can give from."""

    descriptors: Descriptors
    currencies: Mapping[str, Currency]
    tables: Tables

    def account_wide(self, gives: Gives) -> list[str]:
        """The account-wide currencies that it can give, but for premium ones, which are refused where named."""
        names = self.tables.best_case(gives).currency
        declared = {name: self.currencies.get(name, Currency()) for name in names}
        return [name for name, each in declared.items() if each.account_wide and not each.premium]


def read_something(node: Node, stores: Stores, before: int) -> Gives:
    """`before` counts the mistakes from before this table: a misspelt key is why it gives nothing."""
    gives = read_gives(node, stores)
    if is_empty(gives) and len(node.mistakes) == before:
        node.refuse(NOTHING)
    return gives


def read_gives(node: Node, stores: Stores) -> Gives:
    listed = node["items"]
    elements = listed.elements() if isinstance(listed.value, list) else [listed]
    gives = Gives(
        items=tuple(filter(None, map(stores.descriptors.read, elements))),
        currency=read_paid(node["currency"], stores.currencies),
        extra=read_extra(node["extra"]),
        drops=stores.tables.read_names(node["drops"]),
    )
    for what, limit in stores.tables.best_case(gives).excesses():
        node.refuse(f"can give {what} in one grant; the limit is {limit:,}")
    return gives


def is_empty(gives: Gives) -> bool:
    return not (gives.items or any(gives.currency.values()) or gives.extra or gives.drops)
