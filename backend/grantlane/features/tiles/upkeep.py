"""What becomes of a deleted account's tiles."""

from grantlane.core import events
from grantlane.core.facade import Locked
from grantlane.features.tiles import queries


async def listen(tx: Locked, event: events.Event) -> None:
    if isinstance(event, events.Erasing):
        await tx.db.fetch(queries.LOCK)
        for query in (queries.VACATE, queries.FORGET_LESSEE, queries.ERASE_LOSSES, queries.FORGET_TAKER):
            await tx.db.run(query, tx.account)
