"""`grantlane db distribute`."""

import os
import sys
from functools import partial
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from grantlane.assembly import BUILT_IN
from grantlane.base.db.distribute import NoCluster, distribute
from grantlane.cli.serve.database import migrated_database
from grantlane.cli.serve.errors import StartError
from grantlane.db.migrate import with_schema_lock
from grantlane.settings import SettingsError, read_environment


def distribute_database() -> int:
    try:
        environment = read_environment(os.environ)
        if not environment.database_url:
            raise StartError("set GRANTLANE_DATABASE_URL to the Citus coordinator")
        with migrated_database(environment, Path(), workers=1) as url:
            tables = with_schema_lock(url, partial(distribute, tables=BUILT_IN.tables))
    except (StartError, SettingsError, NoCluster, DBAPIError) as error:
        print(f"grantlane: {error.orig if isinstance(error, DBAPIError) else error}", file=sys.stderr)
        return 1
    print(
        f"Distributed by account: {', '.join(tables)}" if tables else "Every per-player table is distributed."
    )
    return 0
