"""A client puts a state into history without making it the save."""

from typing import Literal

from msgspec import Struct

from grantlane.base.document import frames
from grantlane.core import facade
from grantlane.core.facade import Head
from grantlane.core.save import history, queries
from grantlane.core.save.uploads import read_document
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Count, JsonObject


class Reason(Struct, kw_only=True):
    why: Literal["conflict", "overruled", "replaced", "unsavable", "displaced"]
    base_ver: Count = 0
    schema: Count = 0


class Aside(Reason, kw_only=True):
    data: JsonObject


class Kept(Struct):
    id: int
    replayed: bool


@door("POST", "/api/save/aside", upload=Aside)
async def set_aside(call: Call, upload: bytes) -> Kept:
    """Keep a state in history, such as the side that lost a conflict. The save stays as it is.

    It needs no epoch. The same text for the same reason is kept once.
    """
    reason, document = await read_document(call, upload, Reason)
    frame = await facade.compute(call, document.size, lambda: frames.compress_checked(document.text()))
    async with facade.locked(call) as tx:
        await facade.ensure_realm(tx)
        if first := await tx.db.value(queries.SAME_COPY, tx.account, tx.realm, reason.why, frame):
            return Kept(first, replayed=True)
        head = Head(reason.base_ver, saved_at=tx.now, schema=reason.schema)
        return Kept(await history.keep(tx, reason.why, head, document, frame), replayed=False)


DOORS = [set_aside]
