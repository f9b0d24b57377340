"""In every statement, $1 is the account and $2 the realm."""

from grantlane.db.query import Query
from grantlane.facade.queries import reading
from grantlane.grants.queries import PENDING_COUNT

_REALM = "account_id = $1 AND realm = $2"

READ_WITH_PENDING = reading(also=PENDING_COUNT)

KEPT = Query(f"SELECT id, why, kept_at FROM save_history WHERE {_REALM} ORDER BY id")

LAST_REFUSED = Query(f"SELECT max(kept_at) FROM save_history WHERE {_REALM} AND why = 'refused'")

LIST_VERSIONS = Query(
    f"SELECT id, ver, saved_at, kept_at, why, size AS bytes, summary FROM save_history WHERE {_REALM} ORDER BY id DESC"
)

READ_VERSION = Query(f"SELECT size, frame FROM save_history WHERE {_REALM} AND id = $3")

KEEP = Query(
    """
    INSERT INTO save_history (account_id, realm, id, ver, saved_at, kept_at, why, size, summary, frame)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
    """,
    writes="save_history",
)

FORGET = Query(f"DELETE FROM save_history WHERE {_REALM} AND id = ANY($3)", writes="save_history")
