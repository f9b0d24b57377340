"""Where each part of a new version goes: the overlay, which every save rewrites, or the base."""

from collections.abc import Collection
from typing import NamedTuple

from grantlane.facade.stored import Frames, Stored

# An overlay past this is a bulk change, not worth carrying even once.
_OVERLAY_BYTES = 64_000
# The game's own groups stay in the overlay while they are this small together, changed or not.
_GROUP_BYTES = 16_000
# A save that compresses to this sits in the row whole, and needs no base.
_TINY_BYTES = 2_000
# What a fold costs besides the base's own bytes: a round trip, and new TOAST rows.
_FOLD_BYTES = 16_000


class Plan(NamedTuple):
    overlay: Frames
    carried: int
    # Whether the base is written again, to hold every part that is not in the overlay.
    folds: bool


def plan(stored: Stored, parts: Collection[str], changed: Frames) -> Plan:
    """Fold once carrying unchanged parts has cost as much as folding does.

    Whatever the client does next, that is at most twice the cost of the best choice.
    """
    idle = {name: frame for name, frame in stored.overlay.items() if name in parts and name not in changed}
    overlay = idle | changed
    weight = _bytes(overlay)
    if weight <= _TINY_BYTES and len(overlay) == len(parts):
        return Plan(overlay, 0, stored.base_bytes > 0)
    # The game's own groups are expected to change again soon. Parts cut by size have a `~` in their name.
    groups = {name: frame for name, frame in overlay.items() if "~" not in name}
    if _bytes(groups) > _GROUP_BYTES:
        groups = {}
    carried = stored.carried + sum([len(frame) for name, frame in idle.items() if name not in groups])
    if stored.document is None or weight > _OVERLAY_BYTES:
        return Plan(groups, 0, True)
    if carried > stored.base_bytes + _FOLD_BYTES:
        return Plan(groups | changed, 0, True)
    return Plan(overlay, carried, False)


def _bytes(frames: Frames) -> int:
    return sum(map(len, frames.values()))
