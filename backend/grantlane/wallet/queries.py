from grantlane.db.query import Query

# One row of three arrays in step, which are null if there is no balance.
BALANCES = Query("""
    SELECT array_agg(realm) AS realms, array_agg(currency) AS currencies, array_agg(balance) AS balances
    FROM (SELECT * FROM wallets WHERE account_id = $1 AND realm IN ($2, '') ORDER BY currency) AS held
""")

LAST_ENTRY = Query("SELECT entry FROM ledger WHERE account_id = $1 ORDER BY entry DESC LIMIT 1")

SET_BALANCE = Query.insert(
    "wallets",
    "account_id, realm, currency, balance",
    "ON CONFLICT (account_id, realm, currency) DO UPDATE SET balance = excluded.balance",
)

APPEND = Query.insert("ledger", "account_id, entry, realm, currency, amount, balance, source, gid, at")

# $3 is the entry to start below, and $4 a currency or null.
ENTRIES = Query("""
    SELECT entry, currency, amount, balance, source, gid, at FROM ledger
    WHERE account_id = $1 AND realm IN ($2, '') AND entry < $3 AND ($4::text IS NULL OR currency = $4)
    ORDER BY entry DESC LIMIT $5
""")
