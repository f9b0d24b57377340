"""In every statement that numbers its parameters, $1 is the account and $2 the realm."""

from grantlane.db.query import Query
from grantlane.facade.statement import committing
from grantlane.grants.queries import is_pending

_REALM = "account_id = $1 AND realm = $2"

_PENDING = is_pending(
    "greatest($ack_through::bigint, $closed_through::bigint)",
    "$ack_also::bigint[]",
    "$saved_at::timestamptz",
    account="$account",
    realm="$realm",
)
COMMIT = committing(f"(SELECT count(*) FROM grants g WHERE {_PENDING})")

_WITH_PINS = f"save_history LEFT JOIN save_pins p USING (account_id, realm, id) WHERE {_REALM}"

KEPT = Query(f"SELECT id, why, kept_at, p.at IS NOT NULL AS pinned FROM {_WITH_PINS} ORDER BY id")

LAST_REFUSED = Query(f"SELECT max(kept_at) FROM save_history WHERE {_REALM} AND why = 'refused'")

_VERSION = "id, ver, saved_at, kept_at, why, size AS bytes, summary, p.note AS pin"

LIST_VERSIONS = Query(f"SELECT {_VERSION} FROM {_WITH_PINS} ORDER BY id DESC")

SHOW_VERSION = Query(f"SELECT {_VERSION}, schema FROM {_WITH_PINS} AND id = $3")

SCHEMA_OF = Query(f"SELECT schema FROM save_history WHERE {_REALM} AND id = $3")

READ_VERSION = Query("""
    SELECT h.ver, h.size, h.frame, h.anchor, a.frame AS anchor_frame FROM save_history h
    LEFT JOIN save_anchors a ON a.account_id = h.account_id AND a.realm = h.realm AND a.id = h.anchor
    WHERE h.account_id = $1 AND h.realm = $2 AND h.id = $3
""")

KEEP = Query.insert(
    "save_history", "account_id, realm, id, ver, saved_at, kept_at, why, schema, size, summary, frame"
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

HISTORY = ("save_history", "save_anchors", "save_pins")

ERASE = [Query(f"DELETE FROM {name} WHERE account_id = $1", writes=name) for name in HISTORY]


def _first_needed(realm: str, horizon: str) -> str:
    """The last base at or before the horizon: every version that stood since then builds on it, or on a later one."""
    return f"""
        SELECT max(ver) FROM save_journal
        WHERE account_id = $1 AND realm = {realm} AND base IS NOT NULL AND at <= {horizon}
    """


_UNUSED_ANCHOR = """
    NOT EXISTS (SELECT FROM save_history h WHERE h.account_id = $1 AND h.realm = a.realm AND h.anchor = a.id)
"""

# Here $2 is the horizon.
PRUNABLE = Query(f"""
    SELECT realm, is_idle FROM saves s,
        LATERAL (SELECT coalesce(s.saved_at <= $2 AND s.base_ver NOT IN (0, s.ver), false) AS is_idle) idle
    WHERE s.account_id = $1 AND (
        is_idle
        OR (SELECT min(ver) FROM save_journal WHERE account_id = $1 AND realm = s.realm)
            < ({_first_needed("s.realm", "$2")})
        OR EXISTS (SELECT FROM save_anchors a WHERE a.account_id = $1 AND a.realm = s.realm AND {_UNUSED_ANCHOR})
    )
    ORDER BY realm
""")

FIRST_NEEDED = Query(_first_needed("$2", "$3"))

PRUNE = Query(f"DELETE FROM save_journal WHERE {_REALM} AND ver < $3", writes="save_journal")

RESTING = Query(f"SELECT id, ver FROM save_history WHERE {_REALM} AND frame IS NULL AND ver < $3 ORDER BY id")

LAST_ANCHOR = Query(f"SELECT id, frame FROM save_anchors WHERE {_REALM} ORDER BY id DESC LIMIT 1")

ADD_ANCHOR = Query(
    "INSERT INTO save_anchors (account_id, realm, id, frame) VALUES ($1, $2, $3, $4)", writes="save_anchors"
)

DETACH = Query(
    f"UPDATE save_history SET anchor = $4, frame = $5 WHERE {_REALM} AND id = $3", writes="save_history"
)

DROP_ANCHORS = Query(f"DELETE FROM save_anchors a WHERE {_REALM} AND {_UNUSED_ANCHOR}", writes="save_anchors")
