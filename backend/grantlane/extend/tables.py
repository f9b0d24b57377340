"""What a game's table must be, so that backups, exports, deletion and a cluster can all handle it."""

import re

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Enum,
    Float,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
    Uuid,
)

from grantlane.base.db.tables.columns import GAME_PREFIX

_NAME = re.compile("[a-z][a-z0-9_]{0,49}")
_TYPES = "Text, Integer, BigInteger, Double, Boolean, LargeBinary, Uuid or DateTime(timezone=True)"


def check(table: Table) -> None:
    """Raises ValueError."""
    is_per_player = table.info.get("per_player")
    if not (table.name.startswith(GAME_PREFIX) and _NAME.fullmatch(table.name)):
        raise ValueError(f"a table's name is {GAME_PREFIX} and then a-z, 0-9 or _, and 50 characters at most")
    for column in table.columns:
        if cause := _misfit(column):
            raise ValueError(f"{table.name}.{column.name} {cause}")
    if table.foreign_keys:
        raise ValueError(f"{table.name} may have no foreign key, since tables are restored one by one")
    if not table.primary_key.columns:
        raise ValueError(f"{table.name} needs a primary key")
    if not is_per_player and "account_id" in table.columns:
        raise ValueError(f'{table.name} has an account_id, so it needs per="account" or per="realm"')
    unique = [
        *(each.columns for each in table.indexes if each.unique),
        *(each.columns for each in table.constraints if isinstance(each, UniqueConstraint)),
    ]
    if is_per_player and any("account_id" not in columns for columns in unique):
        raise ValueError(f"each unique index of {table.name} must include account_id")


def _misfit(column: Column[object]) -> str | None:
    kind = column.type
    is_plain = isinstance(kind, String | Integer | Float | Boolean | LargeBinary | Uuid)
    if not _NAME.fullmatch(column.name):
        return "must be named with a-z, 0-9 and _, and 50 characters at most"
    if isinstance(kind, Enum) or not (is_plain or (isinstance(kind, DateTime) and kind.timezone)):
        return f"must be {_TYPES}"
    if column.identity is not None and column is not column.table.autoincrement_column:
        return 'may number itself only as the whole primary key of a table with per="game"'
    if column.computed is not None:
        return "may not be computed, since a restore writes every column"
    if column.default is not None:
        return "has a `default`, which SQL never sees; use `server_default`"
    return None
