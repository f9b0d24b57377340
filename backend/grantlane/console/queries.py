from grantlane.db.query import Query

KEY_ACCESS = Query("SELECT access FROM ops_keys WHERE name = $1")

LOGINS = Query("SELECT kind, created_at FROM logins WHERE account_id = $1 ORDER BY created_at, kind")

# $3 is the `seq` to stay below, and $4 a source or null.
GRANTS = Query("""
    SELECT seq, gid, source, minted_at, expires_at, revoked_at, items, removes, currency, extra FROM grants
    WHERE account_id = $1 AND realm = $2 AND seq < $3 AND ($4::text IS NULL OR source = $4)
    ORDER BY seq DESC LIMIT $5
""")
