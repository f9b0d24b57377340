"""Ratings, live matches and the arena."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    Uuid,
    text,
)

from grantlane.base.db.tables.columns import Kind, Time, has, key, metadata, per_account


def _secret(name: str, kind: Kind) -> Column[object]:
    """Left out of exports."""
    return Column(name, kind, nullable=False, info={"secret": True})


# As of `at`. ratings.py applies what time has done since.
per_account(
    "ratings",
    key("ladder", Text),
    has("rating", Double),
    has("deviation", Double),
    has("volatility", Double),
    has("games", BigInteger),
    has("wins", BigInteger),
    has("at", Time),
)

# pvp/model.py explains the next four. They are shared, and nothing in them is worth a restore.
_QUEUED = text("status = 'queued'")
Table(
    "pvp_tickets",
    metadata,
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
Table("pvp_seats", metadata, key("account_id", Uuid), info={"disposable": True})

Table(
    "pvp_matches",
    metadata,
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

Table(
    "pvp_turns",
    metadata,
    key("match_id", Uuid),
    key("seq", Integer),
    has("side", Integer),
    has("number", Integer),
    has("data", LargeBinary),
    info={"disposable": True},
)

# As of `at`.
per_account("arena_tickets", has("tickets", Integer), has("at", Time))

# The rating with which a player who attacked in a week left it. The row goes once the week is paid.
per_account("arena_weeks", key("week", Text), has("rating", Integer))

Table(
    "arena_defences",
    metadata,
    key("account_id", Uuid),
    # A Team, as JSON. Null while the save has none.
    Column("team", Text),
    has("taken_at", Time),
    _secret("rating", Double),
    _secret("deviation", Double),
    _secret("volatility", Double),
    has("rated_at", Time),
    Index("arena_by_rating", "rating"),
    info={"owner": "account_id"},
)

# `account_id` is the attacker. arena/model.py explains the columns.
Table(
    "arena_fights",
    metadata,
    key("account_id", Uuid),
    key("id", Uuid),
    has("defender", Uuid),
    has("at", Time),
    has("deadline", Time),
    _secret("replay", Text),
    Column("won", Boolean),
    has("rating_before", Integer),
    has("rating_after", Integer),
    _secret("if_won", ARRAY(Double)),
    Index("arena_attacks", "account_id", "at"),
    Index("arena_log", "defender", "at"),
    info={"owner": "account_id"},
)
