"""Live matches: tickets, pairing, the ready check, turns and reports. Every deadline is on the database's clock."""

from grantlane.features.pvp import ops_routes, routes
from grantlane.features.pvp.upkeep import JOB, listen, running

__all__ = ["DOORS", "JOBS", "listen", "running"]

DOORS = [*routes.DOORS, *ops_routes.DOORS]
JOBS = [JOB]
