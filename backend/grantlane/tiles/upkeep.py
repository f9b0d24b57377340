"""What becomes of a deleted account's tiles."""

from grantlane import facts
from grantlane.facade import Locked
from grantlane.tiles import queries


async def listen(tx: Locked, fact: facts.Fact) -> None:
    if isinstance(fact, facts.Erasing):
        await tx.db.fetch(queries.LOCK)
        for query in (queries.VACATE, queries.FORGET_LESSEE, queries.ERASE_LOSSES, queries.FORGET_TAKER):
            await tx.db.run(query, tx.account)
