from grantlane.base.db.query import Query
from grantlane.features.tiles.rules import Row

_COLUMNS = ", ".join(Row.__struct_fields__)
_VALUES = ", ".join(f"${n}" for n in range(1, len(Row.__struct_fields__) + 1))

# One lock for the whole board. Its writes are few and short, and a tile that has no row cannot be locked.
LOCK = Query("SELECT pg_advisory_xact_lock(hashtext('grantlane tiles'))")
CLOCK = Query("SELECT clock_timestamp()")

BY_ID = Query(f"SELECT {_COLUMNS} FROM tiles WHERE tile = ANY($1)")
HOTTEST = Query(f"""
    SELECT {_COLUMNS} FROM tiles WHERE (key, tile) < ($1, $2) AND tile <= $3 ORDER BY key DESC, tile DESC LIMIT $4
""")
UNHELD = Query("""
    SELECT n FROM generate_series($1::integer + 1, $2) n
    WHERE NOT EXISTS (SELECT FROM tiles WHERE tile = n AND key IS NOT NULL) LIMIT $3
""")
OF_ACCOUNT = Query(f"""
    SELECT {_COLUMNS} FROM tiles
    WHERE (holder = $1 OR lessee = $1 AND leased_until > clock_timestamp()) AND tile <= $2 ORDER BY tile
""")

STORE = Query(
    f"""
    INSERT INTO tiles ({_COLUMNS}) VALUES ({_VALUES}) ON CONFLICT (tile)
    DO UPDATE SET ({_COLUMNS}) = ({", ".join(f"excluded.{name}" for name in Row.__struct_fields__)})
    """,
    writes="tiles",
)
RELEASE = Query("UPDATE tiles SET leased_until = $2 WHERE lessee = $1 AND leased_until > $2", writes="tiles")
# After game.toml changes the half-life to $1: the key that gives the same heat at $2.
RESCALE = Query(
    """
    UPDATE tiles SET half_life_days = $1,
        key = key + ln(2) * extract(epoch FROM $2 - epoch) / 86400 * (1 / $1::float8 - 1 / half_life_days)
    WHERE half_life_days <> $1 AND key IS NOT NULL
    """,
    writes="tiles",
)
# The heat that was added after $2, on a wrong clock, counts as added at $1.
REDATE = Query(
    """
    UPDATE tiles SET heated_at = $1, key = key - ln(2) * extract(epoch FROM heated_at - $1) / 86400 / half_life_days
    WHERE heated_at > $2
    """,
    writes="tiles",
)
VACATE = Query("UPDATE tiles SET holder = NULL, key = NULL WHERE holder = $1", writes="tiles")
FORGET_LESSEE = Query("UPDATE tiles SET lessee = NULL, leased_until = NULL WHERE lessee = $1", writes="tiles")

LOSSES_KEPT = 100
# The id is a time, so that it goes on rising after a restore. $5 is the time, and $6 the same in milliseconds.
ADD_LOSS = Query(
    """
    INSERT INTO tile_losses (account_id, id, tile, taker, price, at)
    SELECT $1, greatest(max(id) + 1, $6), $2, $3, $4, $5 FROM tile_losses WHERE account_id = $1
    """,
    writes="tile_losses",
)
TRIM_LOSSES = Query(
    f"""
    DELETE FROM tile_losses WHERE account_id = $1
        AND id <= (SELECT id FROM tile_losses WHERE account_id = $1 ORDER BY id DESC OFFSET {LOSSES_KEPT} LIMIT 1)
    """,
    writes="tile_losses",
)
LOSSES = Query(
    "SELECT id, tile, taker, price, at FROM tile_losses WHERE account_id = $1 AND id > $2 ORDER BY id"
)
ERASE_LOSSES = Query("DELETE FROM tile_losses WHERE account_id = $1", writes="tile_losses")
FORGET_TAKER = Query("UPDATE tile_losses SET taker = NULL WHERE taker = $1", writes="tile_losses")
