from grantlane.core.feature import Feature
from grantlane.features.boards import closing, copy_upkeep, ops_routes, record, routes, tables

FEATURE = Feature(
    name="Leaderboards",
    tables=tables.TABLES,
    routes=[*routes.DOORS, *ops_routes.DOORS],
    jobs=[closing.JOB],
    listeners=[record.listen],
    lifespan=copy_upkeep.running,
    flags={
        "score_unusable": "The save holds something that is not a score at a leaderboard's `path`.",
    },
)
