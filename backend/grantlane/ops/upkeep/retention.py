"""Let go of what no promise needs any more. Grants, the ledger and the state of each uid stay for ever."""

from datetime import timedelta

from grantlane.core import facade, names
from grantlane.core.save import pruning
from grantlane.ops.upkeep import queries
from grantlane.platform.call import Call

_KEYS_AND_TOMBS = timedelta(days=30)
_FLAGS = timedelta(days=90)
_AUDIT = timedelta(days=730)


async def visit(call: Call, label: str) -> None:
    """The first look takes no lock, so an account with nothing old is not disturbed."""
    await pruning.prune(call)
    old = (call.account, call.now - _KEYS_AND_TOMBS)
    found = await call.db.one(queries.ANY_OLD, *old)
    assert found is not None
    for more, query in zip(found, (queries.FORGET_KEYS, queries.EMPTY_TOMBS), strict=True):
        while more:
            async with facade.locked(call) as tx:
                more = await tx.db.run(query, *old) == queries.BATCH
    await call.db.run(queries.FORGET_FLAGS, call.account, call.now - _FLAGS)


async def finish(call: Call, label: str) -> None:
    """What is left are the flags about no account, or about one that is gone, and the audit log."""
    await names.index_the_rest(call)
    await call.db.run(queries.FORGET_OTHER_FLAGS, call.now - _FLAGS)
    while await call.db.run(queries.FORGET_AUDIT, call.now - _AUDIT):
        pass
