"""A conflict shows the stored save, so that the player can choose a side."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from grantlane.base.errors import Refusal
from grantlane.base.offload import offload
from grantlane.core import facade
from grantlane.core.save.progress import summary
from grantlane.platform.call import Call

_CONFLICTS = ("stale_epoch", "version_conflict", "regression", "save_rejected")


async def show_current(call: Call, refusal: Refusal) -> None:
    if refusal.code not in _CONFLICTS:
        return
    stored = await facade.read(call)
    brief, data = await offload(
        stored.size, lambda: (summary(stored.document, call.game.save.summary), stored.data())
    )
    refusal.fields["current"] = {
        "ver": stored.head.ver,
        "generation": stored.head.generation,
        "saved_at": stored.head.saved_at,
        "write_id": stored.head.write_id,
        "summary": brief,
        "data": data,
    }


@asynccontextmanager
async def showing_current(call: Call) -> AsyncIterator[None]:
    """Goes around the transaction, not inside it."""
    try:
        yield
    except Refusal as refusal:
        await show_current(call, refusal)
        raise
