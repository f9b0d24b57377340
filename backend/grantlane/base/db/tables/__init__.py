"""The schema as it should be today. A test shows that the migrations arrive at it.

A per-player table has `account_id` first in its primary key and in every unique index, and no trigger or
foreign key, so that it can be spread over several machines by account.
"""

from grantlane.base.db.tables import accounts, backup, boards, core, economy, jobs, pvp, support
from grantlane.base.db.tables.columns import metadata

__all__ = ["accounts", "backup", "boards", "core", "economy", "jobs", "metadata", "pvp", "support"]
