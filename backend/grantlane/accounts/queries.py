from grantlane.db.query import Query

FIND_LOGIN = Query("SELECT account_id FROM logins WHERE kind = $1 AND subject = $2")

ADD_LOGIN = Query(
    "INSERT INTO logins (kind, subject, account_id, created_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    writes="logins",
)

ADD_ACCOUNT = Query("INSERT INTO accounts (account_id, created_at) VALUES ($1, $2)", writes="accounts")

CREATED_AT = Query("SELECT created_at FROM accounts WHERE account_id = $1")
