"""Compare what an opening client has seen with what the database has.

A database that is put back to an earlier state cannot know it, and gives its versions and grant numbers out
again. Epochs are random and do not repeat, so each realm records at which `ver` each of its epochs began.
"""

import logging
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import Annotated

from asyncpg import Record
from msgspec import Meta, Struct, field

from grantlane.core.facade import Head, Locked
from grantlane.core.grants import lane, receipts
from grantlane.core.grants.receipts import Receipts
from grantlane.core.save import queries
from grantlane.platform.flags.gauges import REWOUND
from grantlane.platform.web.fields import Count, Key

log = logging.getLogger("grantlane")

# A device that has been away for more opens than this is checked only by its `ver` and its grants.
_EPOCHS = 200


class Seen(Struct):
    """The stored save that the client's own copy follows, and the grants that it applied last.

    `epoch` is the one in which the client wrote that version, or first read it.
    """

    ver: Count
    epoch: Key | None = None
    saved_at: Annotated[datetime, Meta(tz=True)] | None = None
    grants: Receipts = field(default_factory=list)


class Rewound(Struct):
    """The database lacks something that the client saw. `save` says whether that version is among it.

    A `seq` above `ack_through` may now name another grant, so the client's ack must not cover it.
    """

    save: bool
    ack_through: int


async def record(tx: Locked, epoch: str, ver: int) -> None:
    await tx.db.run(queries.RECORD_EPOCH, tx.account, tx.realm, epoch, ver, _EPOCHS)


async def record_end(tx: Locked, head: Head) -> None:
    """The server is about to write without an epoch. Its versions must not count as the last client's."""
    if head.epoch is not None:
        await record(tx, "", head.ver)


async def rewound(tx: Locked, head: Head, seen: Seen) -> Rewound | None:
    """It raises the alarm, unless the loss is one that a restore has recorded."""
    lost_save = _is_lost(seen, head, await tx.db.fetch(queries.EPOCHS, tx.account, tx.realm))
    lost_grant = await receipts.first_unknown(tx, seen.grants)
    if not lost_save and lost_grant is None:
        return None
    through = await lane.last_seq(tx) if lost_grant is None else lost_grant - 1
    if seen.saved_at or not seen.ver:
        # Whatever was minted before the client's version was saved is older than the rewind too.
        through = min(through, await receipts.last_minted_by(tx, seen.saved_at) if seen.saved_at else 0)
    ranges = zip(head.lost[::2], head.lost[1::2], strict=True)
    if not any(after <= seen.ver < before for after, before in ranges):
        await lane.leap(tx)
        what = f"ver {seen.ver}" if lost_save else f"grant {lost_grant}"
        tx.flag(
            REWOUND, f"the client has seen {what}, which the database lacks; the stored ver is {head.ver}"
        )
        log.warning("Account %s has seen %s, which the database lacks. Was it rewound?", tx.account, what)
    return Rewound(lost_save, through)


def _is_lost(seen: Seen, head: Head, epochs: Sequence[Record]) -> bool:
    if seen.ver > head.ver:
        return True
    if seen.epoch is None or not epochs:
        return False
    ends = {this["epoch"]: following["ver"] for this, following in pairwise(epochs)}
    ends[epochs[-1]["epoch"]] = head.ver
    # An epoch that is not on record either ended before the record begins, or never was.
    last: int = ends.get(seen.epoch, epochs[0]["ver"])
    return seen.ver > last


async def is_overruled(tx: Locked, head: Head, seen: Seen) -> bool:
    """Whether support has replaced the save since the client's version."""
    if not seen.ver:
        return False
    # A rollback of an empty realm leaves nothing in history.
    if head.epoch_why == "rollback" and seen.ver < head.ver:
        return True
    return bool(await tx.db.value(queries.REPLACED_SINCE, tx.account, tx.realm, seen.ver))
