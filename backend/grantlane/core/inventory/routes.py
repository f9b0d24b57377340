from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from grantlane.core import facade
from grantlane.core.inventory import naming, queries
from grantlane.core.inventory.entry import Entry, Item
from grantlane.core.inventory.rules import EXPIRED
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Count, Key, PageSize


class WhichItems(Struct):
    """`search` is a uid, or words of an item's name or id. `uids` has commas between, and adds to `uid`."""

    uid: Key | None = None
    search: Key | None = None
    limit: PageSize = 10_000
    offset: Count = 0
    uids: Annotated[str, Meta(min_length=1, max_length=4000, pattern=r"^[^\x00]*$")] | None = None


class Held(Item, kw_only=True):
    minted: bool
    copies: int


class Tomb(Item, kw_only=True):
    """An item that is gone. Unless it is `dead`, it can come back, and may be `on_its_way` already."""

    minted: bool
    dead: bool
    reason: str
    gone_at: datetime
    on_its_way: bool


class Inventory(Struct):
    """`rows` are held. `pending` are on their way in a grant. `more` says that `offset` reaches others."""

    rows: list[Held]
    pending: list[Item]
    tombs: list[Tomb]
    more: bool


@door("GET", "/api/ops/inv", "ops", aliases=("/api/backup/inv",))
async def list_items(call: Call, query: WhichItems) -> Inventory:
    """A realm's items, and its tombs, newest first."""
    head = await facade.read_head(call) or facade.Head()
    kinds = await naming.kinds_called(call, query.search or "")
    uids = ([query.uid] if query.uid else []) + (query.uids.split(",") if query.uids else [])
    page = (call.account, call.realm, uids or None, query.limit + 1, query.offset, query.search, kinds)
    live = [Entry(*row) for row in await call.db.fetch(queries.WITHOUT_TOMB, *page)]
    gone = [Entry(*row) for row in await call.db.fetch(queries.TOMBS, *page)]
    found = Inventory([], [], [], max(len(live), len(gone)) > query.limit)
    expired = []
    for entry in live[: query.limit]:
        if entry.has_expired(call.now):
            entry.reason, entry.gone_at = EXPIRED, entry.expires_at
            expired.append(entry)
        elif entry.is_on_its_way(head, call.now):
            found.pending.append(entry.as_item())
        else:
            found.rows.append(Held(**asdict(entry.as_item()), minted=entry.minted, copies=entry.copies))
    for entry in sorted(
        [*gone[: query.limit], *expired], key=lambda each: each.gone_at or call.now, reverse=True
    ):
        assert entry.reason and entry.gone_at
        item = asdict(entry.as_offered())
        found.tombs.append(
            Tomb(
                **item,
                minted=entry.minted,
                dead=entry.dead,
                reason=entry.reason,
                gone_at=entry.gone_at,
                on_its_way=entry.is_on_its_way(head, call.now),
            )
        )
    return found


DOORS = [list_items]
