"""The shape that the economy's doors share: one grant for each key, minted by whoever holds the realm."""

from collections.abc import Awaitable, Callable

from msgspec import Struct

from grantlane import facade
from grantlane.call import Call
from grantlane.errors import Code
from grantlane.facade import Head, Locked
from grantlane.grants import lane
from grantlane.grants.model import Grant, Granted
from grantlane.save.conflicts import showing_current
from grantlane.save.fence import check_epoch
from grantlane.web.fields import Key

REFUSALS: tuple[Code, ...] = ("stale_epoch", "rule_failed", "key_reused")


class Keyed(Struct):
    epoch: Key
    request_id: Key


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


async def holding(tx: Locked, epoch: str) -> Head:
    head = await facade.read_head(tx) or Head()
    check_epoch(head, epoch)
    return head
