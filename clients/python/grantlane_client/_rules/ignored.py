"""A game's own loader often catches its errors and returns, and a game that ticks changes all the same."""

import json
from typing import Any

from grantlane_client._json.differences import ABSENT, alike_texts, differences

# Of the values that a load should have changed, one in so many may match by chance.
_CHANCE = 10
# A load that worked can leave a few values as they were, since some never load.
_MANY = 20


def is_ignored(state: str, before: str, after: str | None, now: float) -> bool:
    """Whether a game that held `before`, was handed `state` and now holds `after` has taken next to none of it."""
    return alike_texts(after, before, now) or _kept_of_old(state, before, after) > 0


def is_plainly_ignored(state: str, before: str, after: str | None) -> bool:
    """The same, beyond doubt, for a game that did change while `set` ran."""
    return _kept_of_old(state, before, after) >= _MANY


def _kept_of_old(state: str, before: str, after: str | None) -> int:
    """How many values are as they were and not as they were handed, or 0 if enough were taken."""
    old = json.loads(before)
    changed = {path: held for path, held, _ in differences(json.loads(after or "null"), old)}
    handed = {
        path: new for path, new, was in differences(json.loads(state), old) if _is_leaf(new) and _is_leaf(was)
    }
    taken = sum(changed.get(path, ABSENT) == new for path, new in handed.items())
    kept = sum(all(path[:depth] not in changed for depth in range(len(path) + 1)) for path in handed)
    return kept if _CHANCE * taken < kept else 0


def _is_leaf(value: Any) -> bool:
    return value is not ABSENT and not isinstance(value, dict | list)
