"""The shape that the economy's doors share: one grant for each key, minted by whoever holds the realm."""

from collections.abc import Awaitable, Callable

from grantlane.base.errors import Code
from grantlane.core import facade
from grantlane.core.facade import Head, Locked
from grantlane.core.grants import lane
from grantlane.core.grants.model import Grant, Granted
from grantlane.core.save.conflicts import showing_current
from grantlane.core.save.fence import holding
from grantlane.platform.call import Call

REFUSALS: tuple[Code, ...] = ("stale_epoch", "rule_failed", "key_reused")


async def grant_once(
    call: Call,
    epoch: str,
    source: str,
    gid: str,
    digest: bytes,
    work: Callable[[Locked, Head], Awaitable[Grant]],
) -> Granted:
    """`work` mints under that source, gid and digest. If it refuses, all that it wrote is undone."""
    async with showing_current(call), facade.locked(call) as tx:
        if first := await lane.replay(tx, source, gid, digest):
            return Granted(first, replayed=True)
        return Granted(await work(tx, await holding(tx, epoch)))
