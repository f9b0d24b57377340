"""What can be told of a game's migrations without a database."""

import traceback

from grantlane.config.mistakes import GameError, Mistake
from grantlane.config.model import Game
from grantlane.db.history import History


def revisions_of(game: Game) -> list[str]:
    """Raises GameError."""
    try:
        return History.of(game).revisions
    except Exception as error:  # they are the studio's Python
        said = " ".join("".join(traceback.format_exception_only(error)).split())
        raise GameError([Mistake("migrations", "", f"cannot be read: {said}")]) from None


def check_migrations(game: Game) -> None:
    """Raises GameError."""
    if not revisions_of(game) and any(each.tables for each in History.of(game).declared):
        cause = "has none for the tables of feature.py; run `grantlane db revision`"
        raise GameError([Mistake("migrations", "", cause)])
