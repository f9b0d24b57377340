"""Entries, winners, and the state of the copies in Valkey."""

from sqlalchemy import BigInteger, Boolean, Column, Identity, Index, LargeBinary, Text, Uuid

from grantlane.base.db.tables.columns import Schema, Time, has, key

TABLES = Schema()

# Shared, since an order spans accounts. ladder.py explains `board` and `period`, and scores.py `key`.
TABLES.shared(
    "board_entries",
    key("account_id", Uuid),
    key("board", Text),
    key("period", Text),
    # While the account is banned.
    has("hidden", Boolean),
    has("key", LargeBinary),
    # A decimal: the score, the sum of an average, or a heat key.
    has("value", Text),
    has("count", BigInteger),
    # Of the last score. A prize goes to this realm.
    has("realm", Text),
    has("at", Time),
    Index("board_order", "board", "period", "hidden", "key"),
    info={"owner": "account_id"},
)

# The places of an ended period that win something. Place 0, with no winner, says that the period is closed.
TABLES.shared(
    "board_winners",
    key("board", Text),
    key("period", Text),
    key("place", BigInteger),
    Column("winner", Uuid),
    Column("realm", Text),
    has("closed_at", Time),
    Index("board_winners_by_account", "winner"),
    # Even one account needs to know which periods are closed, or it would win them alone.
    info={"owner": "winner", "guard": True},
)

# copies.py explains these two.
TABLES.shared(
    "board_copies",
    key("board", Text),
    key("period", Text),
    Column("stamp", LargeBinary),
    info={"disposable": True},
)

TABLES.shared(
    "board_changes",
    key("board", Text),
    key("period", Text),
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("old", LargeBinary),
    Column("new", LargeBinary),
    info={"disposable": True},
)
