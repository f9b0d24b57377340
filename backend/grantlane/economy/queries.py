"""In every statement on a per-player table, $1 is the account and $2 the realm."""

from grantlane.db.query import Query

_REALM = "account_id = $1 AND realm = $2"

# Of every realm, oldest first, and then the account's own. $2 is the names.
TALLIES = Query(
    "SELECT realm, name, generation, count, at, seconds FROM tallies WHERE account_id = $1 AND name = ANY($2)"
    " ORDER BY realm = '', at"
)

SET_TALLY = Query(
    """
    INSERT INTO tallies (account_id, realm, name, generation, count, at, seconds) VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (account_id, realm, name) DO UPDATE
    SET generation = excluded.generation, count = excluded.count, at = excluded.at, seconds = excluded.seconds
    """,
    writes="tallies",
)

BREEDING = Query(f"SELECT id, parents, ready_at, egg, generation FROM breedings WHERE {_REALM} AND id = $3")

UNCOLLECTED = Query(
    f"SELECT id, parents, ready_at FROM breedings WHERE {_REALM} AND generation = $3 AND NOT collected"
    " ORDER BY ready_at, id"
)

START_BREEDING = Query(
    """
    INSERT INTO breedings (account_id, realm, id, generation, parents, egg, ready_at, collected)
    VALUES ($1, $2, $3, $4, $5, $6, $7, false)
    """,
    writes="breedings",
)

COLLECT = Query(f"UPDATE breedings SET collected = true WHERE {_REALM} AND id = $3", writes="breedings")

ADD_PAYMENT = Query(
    """
    INSERT INTO payments (payment_id, account_id, realm, currency, paid_at) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (payment_id) DO NOTHING
    """,
    writes="payments",
)

PAYMENT = Query("SELECT account_id, realm, currency, taken FROM payments WHERE payment_id = $1")

REFUND = Query("UPDATE payments SET refunded_at = $2, taken = $3 WHERE payment_id = $1", writes="payments")

ACCOUNT_EXISTS = Query("SELECT true FROM accounts WHERE account_id = $1")
