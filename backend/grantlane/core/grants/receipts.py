"""A client's word for which grant it applied under a `seq`. A rewound database gives such a number out again."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from grantlane.base.errors import Refusal
from grantlane.core.grants import queries
from grantlane.platform.call import Call
from grantlane.platform.web.fields import Count


class Receipt(Struct, frozen=True):
    seq: Count
    # A gid is a key or two, and a prefix.
    gid: Annotated[str, Meta(max_length=1000)]


Receipts = Annotated[list[Receipt], Meta(max_length=1000)]


async def first_unknown(call: Call, receipts: Sequence[Receipt]) -> int | None:
    """The lowest `seq` under which this database has no grant, or another one."""
    if not receipts:
        return None
    rows = await call.db.fetch(queries.GIDS, call.account, call.realm, [each.seq for each in receipts])
    minted = {row["seq"]: row["gid"] for row in rows}
    return min((each.seq for each in receipts if minted.get(each.seq) != each.gid), default=None)


async def require_known(call: Call, receipts: Sequence[Receipt]) -> None:
    if (seq := await first_unknown(call, receipts)) is not None:
        raise Refusal("bad_ack", f"grant {seq} is not the one that this client applied; open the realm again")


async def last_minted_by(call: Call, time: datetime) -> int:
    """Its `seq`, or 0."""
    return await call.db.value(queries.LAST_MINTED_BY, call.account, call.realm, time) or 0
