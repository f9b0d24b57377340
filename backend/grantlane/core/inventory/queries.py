"""In every statement, $1 is the account and $2 the realm."""

from grantlane.base.db.query import Query
from grantlane.core.inventory.entry import Entry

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

# An item's kind is the `"id":…,"name":…` of its JSON. Cut out as text, since PostgreSQL refuses some JSON.
_KIND = """substring(item from ',("id":.*?),"lane":')"""
_OF_REALM = "FROM items WHERE account_id = $1 AND realm = $2"
KINDS = Query(f"SELECT DISTINCT {_KIND} {_OF_REALM}")
KIND_OF_EACH = Query(f"SELECT uid, {_KIND} {_OF_REALM} AND uid = ANY($3)")

# $3 is uids or null, and $4 and $5 are the page. Unless $6 is null, an item has that uid or one of the kinds in $7.
_ONE = f"($3::text[] IS NULL OR uid = ANY($3)) AND ($6::text IS NULL OR uid = $6 OR {_KIND} = ANY($7))"
WITHOUT_TOMB = Query(f"{_SELECT} AND {_ONE} AND reason IS NULL ORDER BY uid LIMIT $4 OFFSET $5")
TOMBS = Query(f"{_SELECT} AND {_ONE} AND reason IS NOT NULL ORDER BY gone_at DESC, uid LIMIT $4 OFFSET $5")
