"""Wherever a ticket is named, its account is $1 and its queue $2."""

from grantlane.base.db.query import Query
from grantlane.features.pvp.model import Match, Ticket
from grantlane.features.pvp.rules import RECENT_MATCHES

_OWN = "account_id = $1 AND queue = $2"
_TICKET = ", ".join(f"t.{name}" for name in Ticket.__struct_fields__)
_MATCH = ", ".join(f"m.{name}" for name in Match.__struct_fields__)
_COLUMNS = ", ".join(Match.__struct_fields__)
_VALUES = ", ".join(f"${n}" for n in range(1, len(Match.__struct_fields__) + 1))
NOW = "clock_timestamp()"

CLOCK = Query(f"SELECT {NOW}")
# The clock, then the ticket's columns, then its match's. One row even if there is no ticket.
TICKET = Query(f"""
    SELECT {NOW}, {_TICKET}, {_MATCH} FROM (SELECT) AS one
    LEFT JOIN pvp_tickets t ON t.account_id = $1 AND t.queue = $2 LEFT JOIN pvp_matches m ON m.id = t.match_id
""")
# Each write to a queued ticket says so, since pairing takes no lock on the account.
JOIN = Query(
    """
    INSERT INTO pvp_tickets AS t (account_id, queue, id, status, rating, queued_at, lease_until, dodges)
    VALUES ($1, $2, $3, 'queued', $4, $5, $6, 0)
    ON CONFLICT (account_id, queue) DO UPDATE SET (id, status, rating, queued_at, lease_until, match_id) =
        ($3, 'queued', $4, $5, $6, NULL)
    WHERE t.status IN ('done', 'cancelled', 'expired')
    """,
    writes="pvp_tickets",
)
RENEW = Query(
    f"UPDATE pvp_tickets SET lease_until = $3 WHERE {_OWN} AND status = 'queued'", writes="pvp_tickets"
)
# Unless its lease is no longer the one that ends at $3.
EXPIRE = Query(
    f"UPDATE pvp_tickets SET status = 'expired' WHERE {_OWN} AND status = 'queued' AND lease_until = $3",
    writes="pvp_tickets",
)
CANCEL = Query(
    f"UPDATE pvp_tickets SET status = 'cancelled' WHERE {_OWN} AND status = 'queued' AND id = $3",
    writes="pvp_tickets",
)
CANCEL_ALL = Query(
    "UPDATE pvp_tickets SET status = 'cancelled' WHERE account_id = $1 AND status = 'queued'",
    writes="pvp_tickets",
)
ERASE = Query("DELETE FROM pvp_tickets WHERE account_id = $1", writes="pvp_tickets")

_FREE = """
    SELECT account_id, rating, queued_at FROM pvp_tickets t
    WHERE queue = $2 AND status = 'queued' AND account_id <> $1 AND lease_until > $5
        AND (SELECT true FROM pvp_seats s WHERE s.account_id = t.account_id) IS NULL
"""
# The nearest few on either side of the rating $3, within the band $4: two steps into an index, however long the queue.
NEIGHBOURS = Query(f"""
    SELECT account_id FROM (
        ({_FREE} AND rating >= $3 AND rating <= $3 + $4 ORDER BY rating, queued_at LIMIT 4)
        UNION ALL ({_FREE} AND rating < $3 AND rating >= $3 - $4 ORDER BY rating DESC LIMIT 4)
    ) AS near WHERE NOT EXISTS (SELECT FROM pvp_seats WHERE account_id = $1) ORDER BY abs(rating - $3), queued_at
""")
# The first of the accounts in $1 whose ticket is queued, and that nobody else is pairing.
HOLD_FIRST = Query(f"""
    SELECT account_id FROM pvp_tickets WHERE account_id = ANY($1) AND queue = $2 AND status = 'queued'
        AND lease_until > {NOW}
    ORDER BY array_position($1, account_id) LIMIT 1 FOR UPDATE SKIP LOCKED
""")
# $1 is the two accounts. For an INSERT from a SELECT, Citus would count the rows that conflict as written.
SEAT = Query(
    "INSERT INTO pvp_seats VALUES (($1::uuid[])[1]), ($1[2]) ON CONFLICT DO NOTHING", writes="pvp_seats"
)
UNSEAT = Query("DELETE FROM pvp_seats WHERE account_id = ANY($1)", writes="pvp_seats")
# In these two, $1 is a list of accounts.
BIND = Query(
    "UPDATE pvp_tickets SET status = $3, match_id = $4 WHERE account_id = ANY($1) AND queue = $2",
    writes="pvp_tickets",
)
REQUEUE = Query(
    """
    UPDATE pvp_tickets SET status = 'queued', match_id = NULL, lease_until = $3
    WHERE account_id = ANY($1) AND queue = $2
    """,
    writes="pvp_tickets",
)
PENALISE = Query(f"UPDATE pvp_tickets SET dodges = $3, barred_until = $4 WHERE {_OWN}", writes="pvp_tickets")
# $3 is the opponent if the match was disputed, and else null. With no dispute to remember, it writes nothing.
NOTE_DISPUTE = Query(
    f"""
    UPDATE pvp_tickets SET disputes = (array_prepend($3::uuid, disputes))[1:{RECENT_MATCHES}]
    WHERE {_OWN} AND ($3::uuid IS NOT NULL OR cardinality(array_remove(disputes, NULL)) > 0) RETURNING disputes
    """,
    writes="pvp_tickets",
)

MATCH = Query(f"SELECT {NOW}, {_MATCH} FROM pvp_matches m WHERE id = $1")
HOLD_MATCH = Query(f"SELECT {_MATCH} FROM pvp_matches m WHERE id = $1 FOR UPDATE")
STORE_MATCH = Query(
    f"""
    INSERT INTO pvp_matches ({_COLUMNS}) VALUES ({_VALUES})
    ON CONFLICT (id) DO UPDATE SET ({_COLUMNS}) = ({_VALUES})
    """,
    writes="pvp_matches",
)
ADD_TURN = Query("INSERT INTO pvp_turns VALUES ($1, $2, $3, $4, $5)", writes="pvp_turns")
TURN = Query("SELECT data FROM pvp_turns WHERE match_id = $1 AND side = $2 AND number = $3")
TURNS = Query(
    "SELECT seq, side, data FROM pvp_turns WHERE match_id = $1 AND seq > $2 AND seq <= $3 ORDER BY seq LIMIT $4"
)

# It passes over locked rows, whose holders are dealing with them. $1 is longer than a lease and SKEW together.
EXPIRE_ALL = Query(
    """
    UPDATE pvp_tickets SET status = 'expired' WHERE (account_id, queue) IN (
        SELECT account_id, queue FROM pvp_tickets
        WHERE status = 'queued' AND (lease_until <= now() OR lease_until > now() + $1::interval)
        FOR UPDATE SKIP LOCKED
    )
    """,
    writes="pvp_tickets",
)
AT_ONCE = 100
# $1 is SKEW.
OVERDUE = Query(f"""
    (SELECT id, players FROM pvp_matches WHERE deadline <= now() ORDER BY deadline LIMIT {AT_ONCE})
    UNION ALL (
        SELECT id, players FROM pvp_matches WHERE made_at > now() + $1::interval AND deadline > now() + $1
        LIMIT {AT_ONCE}
    )
""")
SECONDS_TO_NEXT = Query(f"""
    SELECT extract(epoch FROM least(
        (SELECT min(lease_until) FROM pvp_tickets WHERE status = 'queued'), (SELECT min(deadline) FROM pvp_matches)
    ) - {NOW})::float8
""")
FORGET_MATCHES = Query(
    """
    WITH gone AS (
        DELETE FROM pvp_matches WHERE id IN (
            SELECT id FROM pvp_matches WHERE made_at < now() - interval '30 days' AND state = 'ended' LIMIT 1000
        ) RETURNING id
    ), turns AS (DELETE FROM pvp_turns WHERE match_id IN (SELECT id FROM gone))
    SELECT id FROM gone
    """,
    writes="pvp_matches",
)

WAITING = Query(f"""
    SELECT queue, account_id, rating, extract(epoch FROM {NOW} - queued_at)::float8 AS waited,
        count(*) OVER (PARTITION BY queue) AS waiting,
        row_number() OVER (PARTITION BY queue ORDER BY queued_at) AS place
    FROM pvp_tickets WHERE status = 'queued' AND lease_until > now() ORDER BY place, queue LIMIT 200
""")
IN_PLAY = Query(
    "SELECT queue, state, count(*) FROM pvp_matches WHERE deadline IS NOT NULL GROUP BY queue, state"
)
LAST_MATCHES = Query(f"SELECT {_MATCH} FROM pvp_matches m ORDER BY made_at DESC LIMIT 50")
