"""Where parameters are numbered, $1 is the account and $2 the realm."""

from grantlane.db.query import Query

_REALM = "account_id = $1 AND realm = $2"
_GRANT = """
    g.seq, g.gid, g.source, g.digest, g.uids, g.items, g.states, g.removes, g.currency, g.extra, g.expires_at,
    g.revoked_at
"""


def is_pending(settled_through: str, also: str, now: str, account: str = "$1", realm: str = "$2") -> str:
    """A condition on the grant `g`: minted in this realm, not closed, and not acked."""
    return f"""
        g.account_id = {account} AND g.realm = {realm} AND g.seq > {settled_through} AND g.seq <> ALL({also})
        AND g.revoked_at IS NULL AND (g.expires_at IS NULL OR g.expires_at > {now})
    """


# $3 is the cursor, $4 the most grants and $5 the time. `before` is the size of the grants ahead of this one.
PENDING = Query(f"""
    SELECT g.seq, sum(g.size) OVER (ORDER BY g.seq) - g.size AS before
    FROM saves s JOIN grants g ON g.account_id = s.account_id
        AND {is_pending("greatest(s.ack_through, s.closed_through, $3)", "s.ack_also", "$5")}
    WHERE s.account_id = $1 AND s.realm = $2 ORDER BY g.seq LIMIT $4
""")

BY_SEQ = Query(f"SELECT {_GRANT} FROM grants g WHERE {_REALM} AND seq = ANY($3) ORDER BY seq")

BY_GID = Query(f"SELECT {_GRANT} FROM grants g WHERE {_REALM} AND source = $3 AND gid = $4")

LAST_SEQ = Query(f"SELECT seq FROM grants WHERE {_REALM} ORDER BY seq DESC LIMIT 1")

GIDS = Query(f"SELECT seq, gid FROM grants WHERE {_REALM} AND seq = ANY($3)")

LAST_MINTED_BY = Query(f"SELECT seq FROM grants WHERE {_REALM} AND minted_at <= $3 ORDER BY seq DESC LIMIT 1")

# $2 is the time in milliseconds.
LEAP = Query("UPDATE accounts SET floor = greatest(floor, $2) WHERE account_id = $1", writes="accounts")

BETWEEN = Query(f"SELECT seq, uids, expires_at FROM grants WHERE {_REALM} AND seq > $3 AND seq <= $4")

INSERT = Query.insert(
    "grants",
    """
    account_id, realm, seq, source, gid, digest, minted_at, expires_at,
    uids, removes, items, states, currency, extra, size
    """,
)

CANCEL_EXPIRY = Query(
    f"UPDATE grants SET expires_at = NULL WHERE {_REALM} AND seq = ANY($3) AND expires_at IS NOT NULL",
    writes="grants",
)

REVOKE = Query(f"UPDATE grants SET revoked_at = $4 WHERE {_REALM} AND seq = $3", writes="grants")
