"""`grantlane db revision`."""

import os
import sys
from functools import partial
from pathlib import Path

from alembic.util import CommandError
from sqlalchemy.exc import DBAPIError

from grantlane.base.db.embedded import EmbeddedError
from grantlane.cli.author.migrations import revisions_of
from grantlane.cli.commands.deployment import database
from grantlane.cli.serve.errors import StartError
from grantlane.config.mistakes import GameError
from grantlane.db.history import History
from grantlane.db.migrate import with_schema_lock
from grantlane.game.load import load_game
from grantlane.settings import SettingsError, read_environment


def revision(folder: Path, data: Path, message: str) -> int:
    try:
        game = load_game(folder)
        if not game.feature_source:
            raise StartError(f"{folder} has no feature.py that imports grantlane.extend")
        revisions_of(game)
        with database(read_environment(os.environ), data.absolute(), None, create=True) as url:
            written = with_schema_lock(url, partial(History.of(game).write_if_needed, message=message))
    except (GameError, StartError, SettingsError, EmbeddedError, CommandError, DBAPIError, OSError) as error:
        print(f"grantlane: {error.orig if isinstance(error, DBAPIError) else error}", file=sys.stderr)
        return 1
    if written:
        print(f"Wrote {written}. Read it before you serve: a rename shows as a drop, which loses the rows.")
    else:
        print("The migrations already make the tables of feature.py.")
    return 0
