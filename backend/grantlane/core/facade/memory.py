"""The realms that a worker has lately served. A copy is only a guess, until the database has checked it."""

from collections.abc import Hashable
from typing import NamedTuple

from msgspec.structs import replace

from grantlane.core.facade import entry
from grantlane.core.facade.snapshot import Snapshot
from grantlane.core.facade.stored import Stored
from grantlane.platform.call import Call

# About what their Python objects take.
_BYTES_A_REALM = 2000
_BYTES_A_RUN = 800
_BYTES_A_NUMBER = 40
_BYTES_A_NAME = 100
# Packing and unpacking are done on the event loop, and a save of this size takes about 2 ms of it.
# A larger one is kept as it is.
_PACKED_BYTES = 1_000_000


class _Packed(NamedTuple):
    # Its snapshot has only the checksum.
    stored: Stored
    base: bytes


def recall(call: Call) -> Stored | None:
    """`commit` and `lock_realm` show whether it still stands, and `read` brings it up to date."""
    key = call.account.int, call.realm
    kept = call.recent.ready.get(key) or call.recent.packed.get(key)
    if isinstance(kept, Stored) and kept.document:
        return _with(kept, replace(kept.snapshot, document=kept.document.fork()))
    if isinstance(kept, _Packed):
        return _with(
            kept.stored, Snapshot.joined(entry.unseal(kept.base).whole, kept.stored.snapshot.checksum)
        )
    return None


def remember(call: Call, stored: Stored) -> None:
    """Once it has committed."""
    key, snapshot = (call.account.int, call.realm), stored.snapshot
    if snapshot.document is None:
        return
    kept = _with(stored, replace(snapshot, document=snapshot.document.alone()))
    call.recent.packed.drop(key)
    for older, realm in call.recent.ready.put(key, kept, _ready_bytes(kept)):
        assert isinstance(realm, Stored)
        if realm.size <= _PACKED_BYTES:
            _pack(call, older, realm)
        else:
            call.recent.packed.put(older, realm, _ready_bytes(realm))


def _ready_bytes(stored: Stored) -> int:
    snapshot = stored.snapshot
    assert snapshot.document is not None
    # The layout holds keys, which a client can make long. Each is there packed, unpacked and in the spine.
    size = snapshot.size + 3 * len(snapshot.layout) + 2 * len(snapshot.marks)
    return size + _BYTES_A_RUN * len(snapshot.document.runs()) + _head_bytes(stored)


def _pack(call: Call, key: Hashable, stored: Stored) -> None:
    base = entry.seal(entry.base(stored.head.ver, stored.snapshot))
    bare = _with(stored, Snapshot(checksum=stored.snapshot.checksum))
    call.recent.packed.put(key, _Packed(bare, base), len(base) + _head_bytes(stored))


def _head_bytes(stored: Stored) -> int:
    return _BYTES_A_REALM + _BYTES_A_NUMBER * len(stored.head.ack_also) + _BYTES_A_NAME * len(stored.touched)


def forget(call: Call, realm: str) -> None:
    call.recent.ready.drop((call.account.int, realm))
    call.recent.packed.drop((call.account.int, realm))


def _with(stored: Stored, snapshot: Snapshot) -> Stored:
    return Stored(stored.head, True, snapshot, stored.base_ver, stored.load, stored.touched)
