"""The one way to write a player's state.

The facade owns locking, the transaction and the three save tables. A feature decides what changes:

    async with facade.locked(call) as tx:      # the account's row; whatever takes `tx` writes under it
        stored = await facade.hold(tx)         # the realm's row, which also shuts out plain saves
        ...
        await facade.commit(tx, statement, stored, head, document)

A plain save, one that moves no item, ack or score, skips the lock: `commit` is a single statement, guarded by
`ver` and the epoch, and raises Moved if another write came first.
"""

from grantlane.facade.head import Head
from grantlane.facade.lock import Locked, lock_if_there, locked
from grantlane.facade.reading import (
    Moved,
    hold,
    load_base,
    lock_realm,
    peek,
    read,
    read_head,
    read_whole,
    recall,
    remember,
    with_parts,
)
from grantlane.facade.stored import Stored
from grantlane.facade.writing import commit, create_realm, ensure_realm, set_epoch

__all__ = [
    "Head",
    "Locked",
    "Moved",
    "Stored",
    "commit",
    "create_realm",
    "ensure_realm",
    "hold",
    "load_base",
    "lock_if_there",
    "lock_realm",
    "locked",
    "peek",
    "read",
    "read_head",
    "read_whole",
    "recall",
    "remember",
    "set_epoch",
    "with_parts",
]
