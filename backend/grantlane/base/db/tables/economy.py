"""Stocks and named rewards, breeding, and payments."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Table,
    Text,
    Uuid,
    text,
)

from grantlane.base.db.tables.columns import Time, has, key, metadata, per_realm

# Purchases from a stock, and claims of a named reward. The realm of an account's own is the empty string.
per_realm(
    "tallies",
    key("name", Text),
    has("generation", BigInteger),
    has("count", BigInteger),
    has("at", Time),
    # Time away that an offline reward has yet to pay for.
    has("seconds", Double),
)

per_realm(
    "breedings",
    key("id", Text),
    has("generation", BigInteger),
    has("parents", ARRAY(Text)),
    has("egg", Text),
    has("ready_at", Time),
    has("collected", Boolean),
    Column("started_at", Time),
    Index("breedings_waiting", "account_id", "realm", "generation", postgresql_where=text("NOT collected")),
)

# Shared, since a payment id must credit one account only.
Table(
    "payments",
    metadata,
    key("payment_id", Text),
    has("account_id", Uuid),
    has("realm", Text),
    has("currency", Text),
    has("paid_at", Time),
    Column("refunded_at", Time),
    # What its refunds could take back, and the refunds themselves. economy/refunds.py explains them.
    Column("taken", Text),
    Column("refunds", Text),
)

# The refunds of a payment that has yet to be credited.
Table("early_refunds", metadata, key("payment_id", Text), has("refunds", Text), has("at", Time))
