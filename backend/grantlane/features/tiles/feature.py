from grantlane.core.feature import Feature
from grantlane.features.tiles import recovery, routes, tables, upkeep

FEATURE = Feature(
    name="Tiles",
    tables=tables.TABLES,
    routes=routes.DOORS,
    listeners=[upkeep.listen],
    recovery=recovery.ArchivedBoard,
)
