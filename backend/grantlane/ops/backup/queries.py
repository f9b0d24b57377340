"""Names in these statements come from the table declarations, and never from an archive unchecked."""

from collections.abc import Iterable
from functools import cache

from sqlalchemy import Table

from grantlane.base.db.paging import PAGE_ROWS, page_of
from grantlane.base.db.query import Query
from grantlane.ops.backup.tables import archived_columns, home_of, is_per_player
from grantlane.platform.call import NOBODY

ACCOUNTS_AFTER = Query(
    f"SELECT account_id FROM accounts WHERE account_id > $1 ORDER BY account_id LIMIT {PAGE_ROWS}"
)

ANY_ACCOUNT = Query("SELECT true FROM accounts LIMIT 1")
ANY_DELETED = Query("SELECT true FROM deleted_accounts LIMIT 1")

UNSWEPT_AFTER = Query(
    f"SELECT account_id FROM deleted_accounts WHERE NOT swept AND account_id > $1 ORDER BY 1 LIMIT {PAGE_ROWS}"
)
MARK_SWEPT = Query(
    "UPDATE deleted_accounts SET swept = true WHERE account_id = $1 AND deleted_at < $2",
    writes="deleted_accounts",
)

# What an account's grants can stem from, and all that there is of that.
_CAUSES = "SELECT board, period FROM board_winners WHERE {} UNION ALL SELECT '', gid FROM broadcasts"
CAUSES = Query(_CAUSES.format("winner = $1"))
ALL_CAUSES = Query(_CAUSES.format("place = 0"))

IS_DELETED = Query("SELECT true FROM deleted_accounts WHERE account_id = $1")

EXISTS = Query("SELECT true FROM accounts WHERE account_id = $1")

REALMS = Query("SELECT realm FROM saves WHERE account_id = $1 ORDER BY realm")

RAISE_FLOOR = Query("UPDATE accounts SET floor = $2 WHERE account_id = $1", writes="accounts")


@cache
def page(table: Table, *, of_account: bool, first: bool) -> Query:
    """For a Pager. It takes the account, if it is of one, and the last page's last key, unless it is the first."""
    key = table.primary_key.columns.keys()
    start, where = "", ["account_id = $2"] if of_account else ["true"]
    if of_account and not is_per_player(table):
        # Else the planner may walk the whole primary key, for the sake of its order.
        start = f'WITH "{table.name}" AS MATERIALIZED (SELECT * FROM "{table.name}" WHERE account_id = $2)'
    elif not of_account and home_of(table) == "account":
        where = [
            f"(account_id IS NULL OR account_id = '{NOBODY}'"
            f' OR EXISTS (SELECT FROM deleted_accounts d WHERE d.account_id = "{table.name}".account_id))'
        ]
    if not first:
        where.append(f"({_listed(key)}) > ({_places(len(key), 2 + of_account)})")
    rows = f'"{table.name}" WHERE {" AND ".join(where)} ORDER BY {_listed(key)} LIMIT $1'
    return page_of(archived_columns(table), key, rows, start=start)


@cache
def insert(table: Table, columns: tuple[str, ...]) -> Query:
    """A column that the archive lacks takes its default. A row whose key is taken is left as it is."""
    own_numbers = "" if table.autoincrement_column is None else "OVERRIDING SYSTEM VALUE"
    return Query(
        f'INSERT INTO "{table.name}" ({_listed(columns)}) {own_numbers} VALUES ({_places(len(columns), 1)})'
        " ON CONFLICT DO NOTHING",
        writes=str(table.name),
    )


def count_on(table: Table, column: str) -> Query:
    """Move a column's sequence, if it has one, past the rows that were put back."""
    sequence = f"pg_get_serial_sequence('{table.name}', '{column}')"
    return Query(
        f'SELECT setval({sequence}, greatest(max("{column}"), nextval({sequence}))) FROM "{table.name}"'
    )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _places(count: int, first: int) -> str:
    return ", ".join(f"${n}" for n in range(first, first + count))
