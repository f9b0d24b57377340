"""What a new version adds to the journal: a delta, a base, or both, which is a fold.

Each entry adds to the journal's load by the largest share that it takes of any bound below. The journal is
folded before the load is full, so no replay passes any of them.
"""

from msgspec import Struct
from xxhash import xxh3_64_intdigest

from grantlane.core.facade import entry
from grantlane.core.facade.entry import Changes
from grantlane.core.facade.snapshot import Snapshot
from grantlane.core.facade.stored import Stored
from grantlane.platform.call import Call

MAX_ENTRIES = 128
# The entries' stored bytes, as a multiple of the save's size. Small saves get a floor.
_STORED_FACTOR, _STORED_FLOOR = 2, 16_000
# The bytes of text that replaying the entries builds, likewise.
_BUILT_FACTOR, _BUILT_FLOOR = 8, 32_000_000
# The edits that they hold, each of which is replayed in Python.
_EDITS = 30_000

FULL = MAX_ENTRIES * 1000
_AN_ENTRY = FULL // MAX_ENTRIES


class Plan(Struct, gc=False):
    delta: bytes | None
    # Whether the version is stored as a base, and whether the parts are then written again too.
    has_base: bool
    folds: bool
    load: int
    touched: dict[str, int]


def plan(call: Call, stored: Stored, ver: int, new: Snapshot, changed: Changes) -> Plan:
    if stored.document is None or new.document is None:
        return Plan(None, True, True, fresh_load(call, ver), {})
    delta = entry.delta(ver, changed)
    # An entry that is nearly all of the save is a base. The parts are left until a fold, since a game whose
    # saves change throughout would otherwise have each one written twice.
    if 4 * sum(map(len, delta.whole.values())) > 3 * (new.size + len(new.layout)):
        sealed, touched, load = None, {}, stored.load + _AN_ENTRY
    else:
        sealed, touched = entry.seal(delta), stored.touched | dict.fromkeys(changed.pieces, ver)
        load = stored.load + max(_weight(len(sealed), changed.size, new.size), FULL * delta.edits // _EDITS)
    # Else a small save would go on being built from a large base.
    if load > FULL or 2 * new.size <= stored.size:
        return Plan(sealed, True, True, fresh_load(call, ver), touched)
    return Plan(sealed, sealed is None, False, load, touched)


def _weight(stored: int, built: int, size: int) -> int:
    return max(
        _AN_ENTRY,
        FULL * stored // max(_STORED_FACTOR * size, _STORED_FLOOR),
        FULL * built // max(_BUILT_FACTOR * size, _BUILT_FLOOR),
    )


def fresh_load(call: Call, ver: int) -> int:
    """Up to a third, so that players who started together do not fold together."""
    return xxh3_64_intdigest(call.account.bytes, seed=ver) % (FULL // 3)
