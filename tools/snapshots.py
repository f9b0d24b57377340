"""A host's snapshot, of one account, so that those who rewind can share a database."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from grantlane.assembly import BUILT_IN

_TABLES = [name for name, table in BUILT_IN.tables.items() if table.info.get("per_player")]

# Gives the table and the text of each row of the account $1.
READ = " UNION ALL ".join(f"SELECT '{name}', t::text FROM {name} t WHERE account_id = $1" for name in _TABLES)


def putting_back(account: UUID | str, rows: Iterable[Sequence[str]]) -> str:
    """The one statement that leaves the account with the rows that READ gave."""
    deletes = [f"DELETE FROM {name} WHERE account_id = '{account}';" for name in _TABLES]
    inserts = [f"INSERT INTO {name} SELECT ({_literal(row)}::{name}).*;" for name, row in rows]
    return f"DO $put_back$ BEGIN {''.join(deletes + inserts)} END $put_back$"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
