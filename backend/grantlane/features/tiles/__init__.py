"""Tiles: a fixed board of places, which players take from each other with currency, and whose heat decays."""

from grantlane.features.tiles import routes
from grantlane.features.tiles.upkeep import listen

__all__ = ["DOORS", "listen"]

DOORS = routes.DOORS
