"""The realms that a worker has lately served. A copy is only a guess, until the database has checked it."""

from grantlane.call import Call
from grantlane.facade.snapshot import Snapshot
from grantlane.facade.stored import Stored

# About what their Python objects take.
_BYTES_A_REALM = 2500
_BYTES_A_RUN = 800
_BYTES_A_NUMBER = 40


def recall(call: Call) -> Stored | None:
    """`commit` and `lock_realm` show whether it still stands, and `read` brings it up to date."""
    kept = call.recent.get((call.account, call.realm))
    if not isinstance(kept, Stored) or kept.document is None:
        return None
    return _with(kept, Snapshot(kept.document.fork(), *kept.snapshot[1:]))


def remember(call: Call, stored: Stored) -> None:
    """Once it has committed."""
    snapshot = stored.snapshot
    if snapshot.document:
        # The layout holds keys, which a client can make long. Each is there packed, unpacked and in the spine.
        size = _BYTES_A_REALM + snapshot.size + 3 * len(snapshot.layout) + 2 * len(snapshot.marks)
        size += _BYTES_A_RUN * len(snapshot.document.runs()) + _BYTES_A_NUMBER * len(stored.head.ack_also)
        kept = _with(stored, Snapshot(snapshot.document.alone(), *snapshot[1:]))
        call.recent.put((call.account, call.realm), kept, size)


def forget(call: Call, realm: str) -> None:
    call.recent.drop((call.account, realm))


def _with(stored: Stored, snapshot: Snapshot) -> Stored:
    return Stored(stored.head, True, snapshot, stored.base_ver, stored.load, stored.touched)
