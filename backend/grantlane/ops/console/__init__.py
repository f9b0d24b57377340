"""Doors that gather what the console shows. They change nothing."""

from grantlane.ops.console import archives, catalog, grants, places, player, preview, whoami
from grantlane.platform.web.door import Door

DOORS: list[Door] = [
    *whoami.DOORS,
    *player.DOORS,
    *places.DOORS,
    *grants.DOORS,
    *catalog.DOORS,
    *archives.DOORS,
    *preview.DOORS,
]
