"""Tickets, matches and turns."""

from sqlalchemy import ARRAY, Boolean, Column, Double, Index, Integer, LargeBinary, Text, Uuid, text

from grantlane.base.db.tables.columns import Schema, Time, has, key

TABLES = Schema()

# model.py explains the next four. They are shared, and nothing in them is worth a restore.
_QUEUED = text("status = 'queued'")

TABLES.shared(
    "pvp_tickets",
    key("account_id", Uuid),
    key("queue", Text),
    has("id", Text),
    has("status", Text),
    has("rating", Double),
    has("queued_at", Time),
    has("lease_until", Time),
    Column("match_id", Uuid),
    has("dodges", Integer),
    Column("barred_until", Time),
    # Of the last matches, newest first: the opponent if it was disputed, and else null.
    Column("disputes", ARRAY(Uuid), info={"secret": True}),
    Index("pvp_waiting", "queue", "rating", "queued_at", postgresql_where=_QUEUED),
    Index("pvp_leases", "lease_until", postgresql_where=_QUEUED),
    info={"disposable": True, "owner": "account_id"},
)

# The primary key is what keeps a player out of two matches.
TABLES.shared("pvp_seats", key("account_id", Uuid), info={"disposable": True})

TABLES.shared(
    "pvp_matches",
    key("id", Uuid),
    has("queue", Text),
    has("players", ARRAY(Uuid)),
    has("state", Text),
    has("made_at", Time),
    Column("deadline", Time),
    has("told", ARRAY(Boolean)),
    has("accepted", ARRAY(Boolean)),
    has("due", ARRAY(Time)),
    has("reports", ARRAY(Text)),
    has("turns", ARRAY(Integer)),
    Column("ending", Text),
    Column("score", Double),
    has("changes", ARRAY(Integer)),
    Column("judged", Boolean, nullable=False, server_default=text("false")),
    Column("to_move", Integer),
    Column("move_due", Time),
    Index("pvp_deadlines", "deadline", postgresql_where=text("deadline IS NOT NULL")),
    Index("pvp_matches_by_time", "made_at"),
    info={"disposable": True},
)

TABLES.shared(
    "pvp_turns",
    key("match_id", Uuid),
    key("seq", Integer),
    has("side", Integer),
    has("number", Integer),
    has("data", LargeBinary),
    info={"disposable": True},
)
