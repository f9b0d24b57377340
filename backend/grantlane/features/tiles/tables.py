"""The board, and what each player has lost."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Uuid

from grantlane.base.db.tables.columns import Schema, Time, has, key

TABLES = Schema()

# A tile gets its row when it is first used, and keeps it: a restore would bring a deleted one back.
# With no `account_id`, the whole board is in one archive. recovery.py makes it agree with the wallets.
TABLES.shared(
    "tiles",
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
    info={"owner": "holder", "guard": True},
)

TABLES.shared(
    "tile_losses",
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
