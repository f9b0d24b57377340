"""In every statement, $1 is the account and $2 the realm."""

from grantlane.db.query import Query
from grantlane.facade.statement import NEW, committing
from grantlane.grants.queries import is_pending

_REALM = "account_id = $1 AND realm = $2"

_PENDING = is_pending(
    f"greatest({NEW['ack_through']}::bigint, {NEW['closed_through']}::bigint)",
    f"{NEW['ack_also']}::bigint[]",
    f"{NEW['saved_at']}::timestamptz",
)
COMMIT, COMMIT_RESHAPED = committing(f"(SELECT count(*) FROM grants g WHERE {_PENDING})")

_WITH_PINS = f"save_history LEFT JOIN save_pins p USING (account_id, realm, id) WHERE {_REALM}"

KEPT = Query(f"SELECT id, why, kept_at, p.at IS NOT NULL AS pinned FROM {_WITH_PINS} ORDER BY id")

LAST_REFUSED = Query(f"SELECT max(kept_at) FROM save_history WHERE {_REALM} AND why = 'refused'")

_VERSION = "id, ver, saved_at, kept_at, why, size AS bytes, summary, p.note AS pin"

LIST_VERSIONS = Query(f"SELECT {_VERSION} FROM {_WITH_PINS} ORDER BY id DESC")

SHOW_VERSION = Query(f"SELECT {_VERSION}, schema, frame FROM {_WITH_PINS} AND id = $3")

READ_VERSION = Query(f"SELECT size, schema, frame FROM save_history WHERE {_REALM} AND id = $3")

KEEP = Query(
    """
    INSERT INTO save_history (account_id, realm, id, ver, saved_at, kept_at, why, schema, size, summary, frame)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
    """,
    writes="save_history",
)

FORGET = Query(f"DELETE FROM save_history WHERE {_REALM} AND id = ANY($3)", writes="save_history")

PIN = Query(
    """
    INSERT INTO save_pins (account_id, realm, id, note, at) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (account_id, realm, id) DO UPDATE SET note = excluded.note
    """,
    writes="save_pins",
)

UNPIN = Query(f"DELETE FROM save_pins WHERE {_REALM} AND id = $3", writes="save_pins")
