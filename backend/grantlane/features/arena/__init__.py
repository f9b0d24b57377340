"""The arena: players attack snapshots of each other's teams, and the server fights."""

from grantlane.features.arena import routes
from grantlane.features.arena.upkeep import JOB, listen

__all__ = ["DOORS", "JOBS", "listen"]

DOORS = routes.DOORS
JOBS = [JOB]
