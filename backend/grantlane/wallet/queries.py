from grantlane.db.query import Query

BALANCES = Query(
    "SELECT realm, currency, balance FROM wallets WHERE account_id = $1 AND realm IN ($2, '') ORDER BY currency"
)

LAST_ENTRY = Query("SELECT entry FROM ledger WHERE account_id = $1 ORDER BY entry DESC LIMIT 1")

SET_BALANCE = Query(
    """
    INSERT INTO wallets (account_id, realm, currency, balance) VALUES ($1, $2, $3, $4)
    ON CONFLICT (account_id, realm, currency) DO UPDATE SET balance = excluded.balance
    """,
    writes="wallets",
)

APPEND = Query(
    """
    INSERT INTO ledger (account_id, entry, realm, currency, amount, balance, source, gid, at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
    """,
    writes="ledger",
)

# $3 is the entry to start below, and $4 a currency or null.
ENTRIES = Query("""
    SELECT entry, currency, amount, balance, source, gid, at FROM ledger
    WHERE account_id = $1 AND realm IN ($2, '') AND entry < $3 AND ($4::text IS NULL OR currency = $4)
    ORDER BY entry DESC LIMIT $5
""")
