"""A game's own loader often catches its errors and returns, and a game that ticks changes all the same."""

import json
from typing import Any

from grantlane_client._json.differences import ABSENT, alike_texts, differences


def is_ignored(state: str, before: str, after: str | None, now: float) -> bool:
    """Whether a game that held `before`, was handed `state` and now holds `after` has taken none of it."""
    if alike_texts(after, before, now):
        return True
    old = json.loads(before)
    changed = {path: held for path, held, _ in differences(json.loads(after or "null"), old)}
    handed = {
        path: new for path, new, was in differences(json.loads(state), old) if _is_leaf(new) and _is_leaf(was)
    }
    took_any = any(changed.get(path, ABSENT) == new for path, new in handed.items())
    kept_any = any(all(path[:depth] not in changed for depth in range(len(path) + 1)) for path in handed)
    return kept_any and not took_any


def _is_leaf(value: Any) -> bool:
    return value is not ABSENT and not isinstance(value, dict | list)
