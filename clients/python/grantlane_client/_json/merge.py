from typing import Any

from grantlane_client._json.differences import ABSENT, equal


def merged(base: Any, ours: Any, theirs: Any) -> Any:
    """`ours`, with what `theirs` changed in `base`. Where both changed one value, ours stands."""
    if equal(base, theirs):
        return ours
    if equal(base, ours):
        return theirs
    sides = base, ours, theirs
    if all(isinstance(side, list) for side in sides) and len(base) <= min(len(ours), len(theirs)):
        return [*map(merged, *sides), *ours[len(base) :], *theirs[len(base) :]]
    if all(isinstance(side, dict) for side in sides):
        members = {key: merged(*(side.get(key, ABSENT) for side in sides)) for key in ours | theirs}
        return {key: value for key, value in members.items() if value is not ABSENT}
    return ours
