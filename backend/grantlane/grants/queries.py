"""In every statement, $1 is the account and $2 the realm."""

from grantlane.db.query import Query

_REALM = "account_id = $1 AND realm = $2"
_GRANT = "g.seq, g.gid, g.source, g.digest, g.uids, g.items, g.states, g.removes, g.currency, g.extra"

# Of the grant `g`, given its realm's row `s`.
_IS_PENDING = """
    g.account_id = s.account_id AND g.realm = s.realm
    AND g.seq > greatest(s.ack_through, s.closed_through) AND g.seq <> ALL(s.ack_also)
"""

PENDING_COUNT = f"(SELECT count(*) FROM grants g WHERE g.account_id = $1 AND {_IS_PENDING})"

COUNT_PENDING = Query(f"SELECT count(*) FROM grants WHERE {_REALM} AND seq > $3 AND seq <> ALL($4)")

# $3 is the cursor and $4 the most grants. `before` is the size of the grants ahead of this one.
PENDING = Query(f"""
    SELECT g.seq, sum(g.size) OVER (ORDER BY g.seq) - g.size AS before
    FROM saves s JOIN grants g ON g.seq > $3 AND {_IS_PENDING}
    WHERE s.account_id = $1 AND s.realm = $2 ORDER BY g.seq LIMIT $4
""")

BY_SEQ = Query(f"SELECT {_GRANT} FROM grants g WHERE {_REALM} AND seq = ANY($3) ORDER BY seq")

BY_GID = Query(f"SELECT {_GRANT} FROM grants g WHERE {_REALM} AND source = $3 AND gid = $4")

LAST_SEQ = Query(f"SELECT seq FROM grants WHERE {_REALM} ORDER BY seq DESC LIMIT 1")

UIDS_BETWEEN = Query(f"SELECT seq, uids FROM grants WHERE {_REALM} AND seq > $3 AND seq <= $4")

INSERT = Query(
    """
    INSERT INTO grants
        (account_id, realm, seq, source, gid, digest, minted_at, uids, removes, items, states, currency, extra, size)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
    """,
    writes="grants",
)
