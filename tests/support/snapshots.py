"""A host's snapshot, of one account, so that tests which rewind can share a database."""

from grantlane.db.tables import metadata

_TABLES = [name for name, table in metadata.tables.items() if table.info.get("per_player")]
_READ = " UNION ALL ".join(
    f"SELECT '{name}', t::text FROM {name} t WHERE account_id = $1" for name in _TABLES
)


def _literal(text):
    return "'" + text.replace("'", "''") + "'"


def snapshot(api, account):
    """Gives the function that puts it back. The server keeps running, as it does through a failover."""
    rows = api.sql(_READ, account)
    deletes = [f"DELETE FROM {name} WHERE account_id = '{account}';" for name in _TABLES]
    inserts = [f"INSERT INTO {name} SELECT ({_literal(row)}::{name}).*;" for name, row in rows]

    def put_back():
        api.sql(f"DO $put_back$ BEGIN {''.join(deletes + inserts)} END $put_back$")
        api.clock.advance(seconds=1)

    return put_back
