from grantlane.base.db.query import Query

RAISE = Query(
    """
    INSERT INTO flags (account_id, minute, kind, realm, note, at) VALUES ($1, $2, $3, $4, $5, $6)
    ON CONFLICT DO NOTHING
    """,
    writes="flags",
)

# $1 is the oldest minute and $2 a kind or null. With an account, that is the last parameter.
_LIST = """
    SELECT account_id, realm, kind, note, at FROM flags
    WHERE minute >= $1 AND ($2::text IS NULL OR kind = $2) {} ORDER BY minute DESC, at DESC, kind LIMIT $3
"""
_KINDS = "SELECT kind, count(*) FROM flags WHERE minute >= $1 {} GROUP BY kind ORDER BY kind"

LIST_ALL = Query(_LIST.format(""))
LIST_OF_ACCOUNT = Query(_LIST.format("AND account_id = $4"))
KINDS_ALL = Query(_KINDS.format(""))
KINDS_OF_ACCOUNT = Query(_KINDS.format("AND account_id = $2"))

# $2 is `hour` or `day`.
_SERIES = """
    SELECT date_trunc($2, minute, 'UTC'), kind, count(*) FROM flags WHERE minute >= $1 {} GROUP BY 1, 2 ORDER BY 1, 2
"""
SERIES_ALL = Query(_SERIES.format(""))
SERIES_OF_ACCOUNT = Query(_SERIES.format("AND account_id = $3"))

ACCOUNTS_OF_KIND = Query("SELECT count(DISTINCT account_id) FROM flags WHERE minute >= $1 AND kind = $2")
