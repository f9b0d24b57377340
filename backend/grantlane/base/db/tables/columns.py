"""What table declarations are made of."""

from typing import Any

from sqlalchemy import (
    Column,
    DateTime,
    MetaData,
    Table,
    Text,
    Uuid,
)
from sqlalchemy.schema import SchemaItem
from sqlalchemy.types import TypeEngine

# The name of each table of a game's own feature begins with this, and that of none of ours.
GAME_PREFIX = "own_"

Time = DateTime(timezone=True)
Kind = TypeEngine[Any] | type[TypeEngine[Any]]


def key(name: str, kind: Kind) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def has(name: str, kind: Kind) -> Column[Any]:
    return Column(name, kind, nullable=False)


class Schema:
    """The tables of one feature. Backups, exports and deletion follow from these declarations."""

    def __init__(self) -> None:
        self.metadata = MetaData()

    def per_account(self, name: str, *items: SchemaItem) -> Table:
        """Its key begins with `account_id`."""
        return self.shared(name, key("account_id", Uuid), *items, info={"per_player": True})

    def per_realm(self, name: str, *items: SchemaItem) -> Table:
        """Its key begins with `account_id` and `realm`."""
        return self.per_account(name, key("realm", Text), *items)

    def shared(self, name: str, *items: SchemaItem, info: dict[str, object] | None = None) -> Table:
        return Table(name, self.metadata, *items, info=info)


CORE = Schema()
