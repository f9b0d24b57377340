"""What table declarations are made of."""

from typing import Any

from sqlalchemy import (
    CheckConstraint,
    Column,
    DateTime,
    Index,
    MetaData,
    Table,
    Text,
    Uuid,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData()

Time = DateTime(timezone=True)
Kind = TypeEngine[Any] | type[TypeEngine[Any]]


def key(name: str, kind: Kind) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def has(name: str, kind: Kind) -> Column[Any]:
    return Column(name, kind, nullable=False)


def per_account(name: str, *items: Column[Any] | Index | CheckConstraint) -> Table:
    return Table(name, metadata, key("account_id", Uuid), *items, info={"per_player": True})


def per_realm(name: str, *items: Column[Any] | Index | CheckConstraint) -> Table:
    return per_account(name, key("realm", Text), *items)
