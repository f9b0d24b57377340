"""The schema as it should be today. A test shows that the migrations arrive at it.

A per-player table has `account_id` first in its primary key and in every unique index, and no trigger or
foreign key, so that it can be spread over several machines by account.
"""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    Uuid,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData()

Time = DateTime(timezone=True)
Kind = TypeEngine[Any] | type[TypeEngine[Any]]


def _key(name: str, kind: Kind) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _has(name: str, kind: Kind) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _per_account(name: str, *items: Column[Any] | Index | CheckConstraint) -> Table:
    return Table(name, metadata, _key("account_id", Uuid), *items, info={"per_player": True})


def _per_realm(name: str, *items: Column[Any] | Index | CheckConstraint) -> Table:
    return _per_account(name, _key("realm", Text), *items)


# Its row is the lock that every write but a plain save takes.
_per_account("accounts", _has("created_at", Time))

Table(
    "logins",
    metadata,
    _key("kind", Text),
    # SHA-256 of the device id, which is as good as a password.
    _key("subject", LargeBinary),
    _has("account_id", Uuid),
    _has("created_at", Time),
)

# The monolith. facade/head.py and facade/monolith.py explain the columns.
_per_realm(
    "saves",
    _has("generation", BigInteger),
    Column("epoch", Text),
    _has("epoch_why", Text),
    _has("ack_through", BigInteger),
    _has("ack_also", ARRAY(BigInteger)),
    _has("closed_through", BigInteger),
    _has("rules", BigInteger),
    _has("schema", BigInteger),
    _has("may_adopt", Boolean),
    Column("kept_at", Time),
    _has("kept_ver", BigInteger),
    _has("ver", BigInteger),
    Column("saved_at", Time),
    Column("write_id", Text),
    Column("write_digest", LargeBinary),
    _has("write_pending", Integer),
    _has("size", Integer),
    _has("carried", BigInteger),
    _has("overlay", LargeBinary),
    _has("layout", LargeBinary),
    _has("key_marks", LargeBinary),
    _has("base", LargeBinary),
)

_per_realm(
    "save_parts",
    _key("name", Text),
    _has("ver", BigInteger),
    _has("size", Integer),
    _has("frame", LargeBinary),
)

_per_realm("save_parts_mark", _has("ver", BigInteger), _has("generation", BigInteger))

_per_realm(
    "save_history",
    _key("id", BigInteger),
    _has("ver", BigInteger),
    _has("saved_at", Time),
    _has("kept_at", Time),
    _has("why", Text),
    _has("schema", BigInteger),
    _has("size", Integer),
    _has("summary", LargeBinary),
    _has("frame", LargeBinary),
)

# First answers to requests that left no other trace of their key.
_per_realm(
    "request_keys",
    _key("kind", Text),
    _key("key", Text),
    _has("digest", LargeBinary),
    _has("answer", Text),
    _has("at", Time),
)

_per_realm(
    "grants",
    _key("seq", BigInteger),
    _has("source", Text),
    _has("gid", Text),
    _has("digest", LargeBinary),
    _has("minted_at", Time),
    Column("expires_at", Time),
    Column("revoked_at", Time),
    # Every uid that it names, in `items` or in `removes`.
    _has("uids", ARRAY(Text)),
    _has("removes", ARRAY(Text)),
    _has("items", Text),
    # Beside each item, its last state in the client's own bytes, or null.
    _has("states", ARRAY(LargeBinary)),
    _has("currency", Text),
    _has("extra", LargeBinary),
    _has("size", BigInteger),
    Index("grants_once", "gid", "account_id", "realm", "source", unique=True),
)

# inventory/entry.py explains the columns.
_per_realm(
    "items",
    _key("uid", Text),
    _has("item", Text),
    _has("minted", Boolean),
    _has("dead", Boolean),
    _has("copies", Integer),
    Column("reason", Text),
    Column("gone_at", Time),
    Column("state", LargeBinary),
    Column("place", Text),
    _has("offers", ARRAY(BigInteger)),
    _has("fixes", ARRAY(BigInteger)),
    _has("live_fixes", Integer),
    _has("dead_fixes", Integer),
    Column("expires_at", Time),
)

# In these two, the realm of an account-wide currency is the empty string.
_per_realm(
    "wallets",
    _key("currency", Text),
    _has("balance", BigInteger),
    CheckConstraint("balance >= 0", name="wallets_never_below_zero"),
)

_per_account(
    "ledger",
    _key("entry", BigInteger),
    _has("realm", Text),
    _has("currency", Text),
    _has("amount", BigInteger),
    _has("balance", BigInteger),
    _has("source", Text),
    _has("gid", Text),
    _has("at", Time),
)

_per_account("battle_budgets", _has("spawns", Double), _has("chains", Text), _has("at", Time))

_per_realm("first_wins", _key("encounter", Text), _has("generation", BigInteger))

_per_account(
    "flags",
    _key("minute", Time),
    _key("kind", Text),
    _has("realm", Text),
    _has("note", Text),
    _has("at", Time),
    Index("flags_by_time", "minute"),
)

# usage/meter.py explains its two special keys.
Table(
    "usage",
    metadata,
    _key("hour", Time),
    _key("route", Text),
    _key("table_name", Text),
    _has("requests", BigInteger),
    _has("refused", BigInteger),
    _has("seconds", Double),
    _has("rows", BigInteger),
    _has("bytes", BigInteger),
)

# Purchases from a stock, and claims of a named reward. The realm of an account's own is the empty string.
_per_realm(
    "tallies",
    _key("name", Text),
    _has("generation", BigInteger),
    _has("count", BigInteger),
    _has("at", Time),
    # Time away that an offline reward has yet to pay for.
    _has("seconds", Double),
)

_per_realm(
    "breedings",
    _key("id", Text),
    _has("generation", BigInteger),
    _has("parents", ARRAY(Text)),
    _has("egg", Text),
    _has("ready_at", Time),
    _has("collected", Boolean),
)

# Shared, since a payment id must credit one account only.
Table(
    "payments",
    metadata,
    _key("payment_id", Text),
    _has("account_id", Uuid),
    _has("realm", Text),
    _has("currency", Text),
    _has("paid_at", Time),
    Column("refunded_at", Time),
    # What the refund could take back.
    Column("taken", Text),
)
