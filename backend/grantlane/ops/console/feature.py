from grantlane.core.feature import Feature
from grantlane.ops.console import archives, catalog, grants, places, player, preview, whoami

FEATURE = Feature(
    name="The console",
    routes=[
        door for each in (whoami, player, places, grants, catalog, archives, preview) for door in each.DOORS
    ],
)
