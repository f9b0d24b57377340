"""In every statement, $1 is the account and $2 the realm."""

from grantlane.db.query import Query
from grantlane.inventory.entry import Entry

_COLUMNS = Entry.__struct_fields__
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM items WHERE account_id = $1 AND realm = $2"

BY_UID = Query(f"{_SELECT} AND uid = ANY($3)")

LIVE_OR_PRESENT = Query(f"{_SELECT} AND (NOT dead OR copies > 0)")

DEAD_AMONG = Query("SELECT uid FROM items WHERE account_id = $1 AND realm = $2 AND uid = ANY($3) AND dead")

STORE = Query(
    f"""
    INSERT INTO items (account_id, realm, {", ".join(_COLUMNS)})
    VALUES ($1, $2, {", ".join(f"${n}" for n, _ in enumerate(_COLUMNS, 3))})
    ON CONFLICT (account_id, realm, uid)
    DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in _COLUMNS[3:])}
    """,
    writes="items",
)

# $3 is a uid or null, and $4 and $5 are the page.
_ONE = "($3::text IS NULL OR uid = $3)"
WITHOUT_TOMB = Query(f"{_SELECT} AND {_ONE} AND reason IS NULL ORDER BY uid LIMIT $4 OFFSET $5")
TOMBS = Query(f"{_SELECT} AND {_ONE} AND reason IS NOT NULL ORDER BY gone_at DESC, uid LIMIT $4 OFFSET $5")
