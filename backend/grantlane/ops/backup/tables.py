"""Which archive each table goes to. It follows from the declarations, so a new table is covered at once."""

from collections.abc import Mapping
from typing import Any, Literal

from sqlalchemy import Column, Table

from grantlane.core.facade.queries import STORAGE

Home = Literal["save", "account", "shared", "disposable"]

ACCOUNTS = "accounts"
HISTORY = "save_history"
BROADCASTS = "broadcasts"
DELETED = "deleted_accounts"
# An archive holds what these add up to, the client's bytes, so that their layout is free to change.
_SAVE = (*STORAGE, "save_anchors")


def home_of(table: Table) -> Home:
    if table.info.get("disposable"):
        return "disposable"
    if table.name in _SAVE:
        return "save"
    return "account" if "account_id" in table.columns and table.name != DELETED else "shared"


def archived_columns(table: Table) -> list[Column[Any]]:
    return [column for column in table.columns if not column.info.get("disposable")]


def is_per_player(table: Table) -> bool:
    return bool(table.info.get("per_player"))


def _kept_in(home: Home, tables: Mapping[str, Table]) -> list[Table]:
    kept = [table for table in tables.values() if home_of(table) == home]
    return sorted(kept, key=lambda table: (table.name != ACCOUNTS, table.name))


def of_account(tables: Mapping[str, Table]) -> list[Table]:
    """The account's own row comes first."""
    return _kept_in("account", tables)


def of_shared(tables: Mapping[str, Table]) -> list[Table]:
    """With the rows of an account's shared tables that belong to no living account, such as old payment ids."""
    return [*_kept_in("shared", tables), *(table for table in of_account(tables) if not is_per_player(table))]
