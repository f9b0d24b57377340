from grantlane.core.feature import Feature
from grantlane.features.arena import routes, tables, upkeep

FEATURE = Feature(
    name="The arena",
    needs=["combat", "ratings"],
    tables=tables.TABLES,
    routes=routes.DOORS,
    jobs=[upkeep.JOB],
    listeners=[upkeep.listen],
)
