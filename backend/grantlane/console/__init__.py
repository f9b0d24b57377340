"""Doors that gather what the console shows. They only read."""

from grantlane.console import archives, catalog, grants, places, player, whoami
from grantlane.web.door import Door

DOORS: list[Door] = [
    *whoami.DOORS,
    *player.DOORS,
    *places.DOORS,
    *grants.DOORS,
    *catalog.DOORS,
    *archives.DOORS,
]
