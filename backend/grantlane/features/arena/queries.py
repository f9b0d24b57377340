"""Wherever the asking account is named, it is $1."""

from grantlane.base.db.query import Query
from grantlane.features.arena.model import Attack
from grantlane.features.arena.rules import ATTACKS_A_DAY, NEAREST

_COLUMNS = ", ".join(Attack.__struct_fields__)
_VALUES = ", ".join(f"${n}" for n in range(1, len(Attack.__struct_fields__) + 1))
_LOG = "account_id, id, defender, at, deadline, won, rating_before, rating_after"

TICKETS = Query("SELECT tickets, at FROM arena_tickets WHERE account_id = $1")
SET_TICKETS = Query(
    """
    INSERT INTO arena_tickets (account_id, tickets, at) VALUES ($1, $2, $3)
    ON CONFLICT (account_id) DO UPDATE SET tickets = $2, at = $3
    """,
    writes="arena_tickets",
)

_DEFENCE = (
    "SELECT team, taken_at, rated_at, rating, deviation, volatility FROM arena_defences WHERE account_id = $1"
)
DEFENCE = Query(_DEFENCE)
HOLD_DEFENCE = Query(f"{_DEFENCE} FOR UPDATE")
STORE_DEFENCE = Query(
    """
    INSERT INTO arena_defences (account_id, team, taken_at, rated_at, rating, deviation, volatility)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (account_id) DO UPDATE
    SET (team, taken_at, rated_at, rating, deviation, volatility) = ($2, $3, $4, $5, $6, $7)
    """,
    writes="arena_defences",
)
RATE_DEFENCE = Query(
    "UPDATE arena_defences SET (rated_at, rating, deviation, volatility) = ($2, $3, $4, $5) WHERE account_id = $1",
    writes="arena_defences",
)
MOVE_DEFENCE = Query(
    "UPDATE arena_defences SET rating = rating + $2 WHERE account_id = $1", writes="arena_defences"
)
DROP_DEFENCE = Query("DELETE FROM arena_defences WHERE account_id = $1", writes="arena_defences")

# $1 is the accounts to pass over, $2 the mark and $3 the time.
_OPEN_TO_ATTACK = """
    SELECT account_id, rating, team FROM arena_defences d WHERE account_id <> ALL($1) AND team IS NOT NULL AND (
        SELECT true FROM revocations r
        WHERE r.account_id = d.account_id AND ban_reason IS NOT NULL AND (ban_until IS NULL OR ban_until > $3)
    ) IS NULL
"""
NEAR = Query(f"""
    ({_OPEN_TO_ATTACK} AND rating >= $2 ORDER BY rating LIMIT {NEAREST})
    UNION ALL ({_OPEN_TO_ATTACK} AND rating < $2 ORDER BY rating DESC LIMIT {NEAREST})
""")
# $2 is midnight. Here and below, an attack after $3 was made on a wrong clock.
SPENT_TODAY = Query(f"""
    SELECT defender FROM arena_fights WHERE account_id = $1 AND at >= $2 AND at <= $3
    GROUP BY defender HAVING count(*) >= {ATTACKS_A_DAY}
""")

ATTACK = Query(f"SELECT {_COLUMNS} FROM arena_fights WHERE account_id = $1 AND id = $2")
# An attack or a defence. Defences are searched from the newest, which are those that the log lists.
EITHER = Query(f"""
    {ATTACK.sql}
    UNION ALL (SELECT {_COLUMNS} FROM arena_fights WHERE defender = $1 AND id = $2 ORDER BY at DESC LIMIT 1) LIMIT 1
""")
# In these two, $2 is the time.
_OPEN = "account_id = $1 AND won IS NULL AND deadline > $2 AND at > $2 - interval '1 day'"
OPEN = Query(f"SELECT id FROM arena_fights WHERE {_OPEN} AND at <= $3")
ABANDON = Query(f"UPDATE arena_fights SET deadline = at WHERE {_OPEN}", writes="arena_fights")
STORE_ATTACK = Query(
    f"""
    INSERT INTO arena_fights ({_COLUMNS}) VALUES ({_VALUES}) ON CONFLICT (account_id, id)
    DO UPDATE SET (replay, won, rating_after) = (excluded.replay, excluded.won, excluded.rating_after)
    """,
    writes="arena_fights",
)
ATTACKS = Query(f"SELECT {_LOG} FROM arena_fights WHERE account_id = $1 ORDER BY at DESC LIMIT 50")
DEFENCES = Query(f"SELECT {_LOG} FROM arena_fights WHERE defender = $1 ORDER BY at DESC LIMIT 50")
REDATE_ATTACKS = Query(
    "UPDATE arena_fights SET at = $2, deadline = $2 WHERE account_id = $1 AND at > $3", writes="arena_fights"
)
FORGET_ATTACKS = Query("DELETE FROM arena_fights WHERE account_id = $1 AND at < $2", writes="arena_fights")
ERASE_ATTACKS = Query("DELETE FROM arena_fights WHERE account_id = $1", writes="arena_fights")

SET_WEEK = Query(
    """
    INSERT INTO arena_weeks (account_id, week, rating) VALUES ($1, $2, $3)
    ON CONFLICT (account_id, week) DO UPDATE SET rating = $3
    """,
    writes="arena_weeks",
)
WEEKS_BEFORE = Query("SELECT week, rating FROM arena_weeks WHERE account_id = $1 AND week < $2")
DROP_WEEK = Query("DELETE FROM arena_weeks WHERE account_id = $1 AND week = $2", writes="arena_weeks")
DROP_WEEKS_AFTER = Query("DELETE FROM arena_weeks WHERE account_id = $1 AND week > $2", writes="arena_weeks")
