"""The one way to read and write a player's state.

The facade owns locking, the transaction and the tables that a save is stored in. A feature decides what changes:

    async with facade.locked(call) as tx:      # the account's row; whatever takes `tx` writes under it
        stored = await facade.hold(tx)         # the realm's row, which also shuts out plain saves
        await save.edit(tx, stored, ...)       # or another of the operations in `grantlane.core.save`

Outside this package, only those operations call `commit`. A plain save, one that moves no item, ack or score,
skips the lock: `commit` is guarded by `ver` and the epoch, and raises Moved if another write came first.
"""

from grantlane.core.facade.head import Head
from grantlane.core.facade.lock import Locked, lock_if_there, locked
from grantlane.core.facade.memory import recall, remember
from grantlane.core.facade.monolith import compute, peek
from grantlane.core.facade.reading import hold, load, lock_realm, look, read, read_head
from grantlane.core.facade.snapshot import Damaged
from grantlane.core.facade.stored import Stored
from grantlane.core.facade.writing import (
    Moved,
    commit,
    create_realm,
    ensure_realm,
    erase,
    forget_sifting,
    rebase,
    set_epoch,
)

__all__ = [
    "Damaged",
    "Head",
    "Locked",
    "Moved",
    "Stored",
    "commit",
    "compute",
    "create_realm",
    "ensure_realm",
    "erase",
    "forget_sifting",
    "hold",
    "load",
    "lock_if_there",
    "lock_realm",
    "locked",
    "look",
    "peek",
    "read",
    "read_head",
    "rebase",
    "recall",
    "remember",
    "set_epoch",
]
