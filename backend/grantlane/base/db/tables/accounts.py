"""Tokens, bans and the other ways to log in."""

from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Index, LargeBinary, Table, Text, Uuid, text

from grantlane.base.db.tables import core  # noqa: F401  (it declares `logins`)
from grantlane.base.db.tables.columns import Time, has, key, metadata, per_account

Index("logins_by_account", metadata.tables["logins"].c.account_id)

# The hash is argon2's own string, which names its parameters. A `secret` column is left out of exports.
per_account("passwords", Column("hash", Text, nullable=False, info={"secret": True}), has("changed_at", Time))

# Shared, since every worker holds all of it. web/standing.py explains the columns.
Table(
    "revocations",
    metadata,
    key("account_id", Uuid),
    has("series", BigInteger),
    has("sessions", ARRAY(BigInteger)),
    has("sessions_until", ARRAY(Time)),
    Column("ban_reason", Text),
    Column("ban_until", Time),
    has("keep_until", Time),
    has("changed_at", Time),
    Index("revocations_by_change", "changed_at"),
)

# accounts/guesses.py explains the columns.
Table("login_guesses", metadata, key("key", LargeBinary), has("until", Time), info={"disposable": True})

# accounts/earlier_codes.py explains the columns.
Table(
    "earlier_codes",
    metadata,
    Column("digest", LargeBinary, primary_key=True, info={"secret": True}),
    has("account_id", Uuid),
    has("place", BigInteger),
    has("until", Time),
    Index("earlier_codes_by_account", "account_id"),
    info={"owner": "account_id"},
)

# Tokens that were issued by a doubted clock have all expired by the latest of these.
Table("token_horizons", metadata, key("until", Time))

# Tells the backups whose archives to delete.
Table(
    "deleted_accounts",
    metadata,
    key("account_id", Uuid),
    has("deleted_at", Time),
    # They are gone. After a restore the sweep looks again, since the archives may have come from a copy.
    Column("swept", Boolean, nullable=False, info={"disposable": True}),
    Index("deleted_accounts_unswept", "account_id", postgresql_where=text("NOT swept")),
    Index("deleted_accounts_by_time", "deleted_at"),
)
