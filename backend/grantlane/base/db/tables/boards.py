"""Players' names, leaderboards and tiles."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Identity,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    Uuid,
    text,
)

from grantlane.base.db.tables.columns import Time, has, key, metadata, per_account

per_account(
    "player_names",
    Column("name", Text),
    # What db/words.py makes of the name, with spaces between. Null until names.py has done that.
    Column("words", Text, info={"disposable": True}),
    Index(
        "player_names_by_word",
        text("array_to_tsvector(string_to_array(words, ' '::text))"),
        postgresql_using="gin",
    ),
)

# Shared, since an order spans accounts. boards/ladder.py explains `board` and `period`, and boards/scores.py `key`.
Table(
    "board_entries",
    metadata,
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
Table(
    "board_winners",
    metadata,
    key("board", Text),
    key("period", Text),
    key("place", BigInteger),
    Column("winner", Uuid),
    Column("realm", Text),
    has("closed_at", Time),
    Index("board_winners_by_account", "winner"),
    info={"owner": "winner"},
)

# boards/copies.py explains these two.
Table(
    "board_copies",
    metadata,
    key("board", Text),
    key("period", Text),
    Column("stamp", LargeBinary),
    info={"disposable": True},
)

Table(
    "board_changes",
    metadata,
    key("board", Text),
    key("period", Text),
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("old", LargeBinary),
    Column("new", LargeBinary),
    info={"disposable": True},
)

# A tile gets its row when it is first used, and keeps it: a restore would bring a deleted one back.
# With no `account_id`, the whole board is in one archive. tiles/recovery.py makes it agree with the wallets.
Table(
    "tiles",
    metadata,
    key("tile", Integer),
    Column("holder", Uuid),
    # The heat key, and what it was made with.
    Column("key", Double),
    has("half_life_days", Double),
    has("epoch", Time),
    has("frozen", Boolean),
    # The last lease, by the database's clock. One that has run out needs no clearing.
    Column("lessee", Uuid),
    Column("leased_until", Time),
    has("leases", Integer),
    has("heated_at", Time),
    Index("tiles_by_heat", "key", "tile"),
    info={"owner": "holder"},
)

Table(
    "tile_losses",
    metadata,
    key("account_id", Uuid),
    key("id", BigInteger),
    has("tile", Integer),
    # Null once that account is deleted.
    Column("taker", Uuid),
    has("price", BigInteger),
    has("at", Time),
    Index("tile_losses_by_taker", "taker"),
    info={"owner": "account_id"},
)
