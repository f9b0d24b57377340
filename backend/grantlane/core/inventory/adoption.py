"""Which items a player may bring along when a game switches to "server" authority."""

from collections.abc import Callable
from datetime import datetime

from grantlane.config.model import InventoryRules
from grantlane.core.facade import Head
from grantlane.core.inventory.scan import Moves


def brought_along(rules: InventoryRules, old: Head, moves: Moves, now: datetime) -> Callable[[str], bool]:
    """For uids that the server has never seen, in the write that follows `old`."""
    until = rules.adopt_until
    if until and old.may_adopt and now < until:
        return lambda _: True
    if until and old.may_adopt and old.saved_at and old.saved_at < until:
        # A player who comes back late keeps what the server already held, and nothing newer.
        return lambda uid: uid not in moves.delta or uid in moves.old
    return lambda _: False
