from grantlane.core.feature import Feature
from grantlane.features.battle import routes, tables

FEATURE = Feature(
    name="Battles",
    needs=["combat"],
    tables=tables.TABLES,
    routes=routes.DOORS,
    flags={
        "battle_lost": "A battle is [not credited](protocol.md#battles), for the reason `lost`.",
        "battle_locked": "A battle is [not credited](protocol.md#battles), for the reason `locked`.",
        "battle_rate_cap": "A battle is [not credited](protocol.md#battles), for the reason `rate_cap`.",
        "battle_spawn_budget": "A battle is [not credited](protocol.md#battles), for the reason `spawn_budget`.",
    },
)
