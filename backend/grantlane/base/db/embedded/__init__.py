"""The PostgreSQL server that Grantlane installs and runs when it is given no database."""

from grantlane.base.db.embedded.access import own_database, reach_database, scratch_database
from grantlane.base.db.embedded.errors import EmbeddedError

__all__ = ["EmbeddedError", "own_database", "reach_database", "scratch_database"]
