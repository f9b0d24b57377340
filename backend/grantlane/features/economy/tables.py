"""Stocks, named rewards and breeding."""

from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Double, Index, Text, text

from grantlane.base.db.tables.columns import Schema, Time, has, key

TABLES = Schema()

# Purchases from a stock, and claims of a named reward. The realm of an account's own is the empty string.
TABLES.per_realm(
    "tallies",
    key("name", Text),
    has("generation", BigInteger),
    has("count", BigInteger),
    has("at", Time),
    # Time away that an offline reward has yet to pay for.
    has("seconds", Double),
)

TABLES.per_realm(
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
