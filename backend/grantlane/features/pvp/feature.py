from grantlane.core.feature import Feature
from grantlane.features.pvp import ops_routes, routes, tables, upkeep

FEATURE = Feature(
    name="Live PvP",
    needs=["ratings"],
    tables=tables.TABLES,
    routes=[*routes.DOORS, *ops_routes.DOORS],
    jobs=[upkeep.JOB],
    listeners=[upkeep.listen],
    lifespan=upkeep.running,
    flags={
        "pvp_disputed": "The two reports of a [match](pvp.md#how-a-match-ends) disagree. Both players "
        "get the flag, unless one keeps causing disputes. Then only that one does.",
    },
)
