"""Leaderboards. Each fact moves one indexed key, so no read sorts and no schedule recomputes."""

from grantlane.features.boards import closing, ops_routes, routes
from grantlane.features.boards.copy_upkeep import running
from grantlane.features.boards.record import listen

__all__ = ["DOORS", "JOBS", "listen", "running"]

DOORS = [*routes.DOORS, *ops_routes.DOORS]
JOBS = [closing.JOB]
