"""Read the audit log."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Raw, Struct

from grantlane.call import Call
from grantlane.game.model import MAX_INTEGER
from grantlane.support import queries
from grantlane.web.door import door
from grantlane.web.fields import Count, JsonObject


class WhichWrites(Struct):
    account: UUID | None = None
    before: Count = MAX_INTEGER
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class AuditEntry(Struct):
    """`actor` is the name of the ops key."""

    id: int
    at: datetime
    actor: str
    address: str
    door: str
    account_id: UUID | None
    realm: str | None
    content: JsonObject


class AuditLog(Struct):
    """If there is `more`, ask again with the last `id` as `before`."""

    entries: list[AuditEntry]
    more: bool


# Not `ops_any`, which would refuse an account that has been deleted.
@door("GET", "/api/ops/audit", "ops_all")
async def list_audit(call: Call, query: WhichWrites) -> AuditLog:
    """The writes made at ops doors, to one account or to any, newest first."""
    page = (query.before, query.limit + 1)
    if query.account is None:
        rows = await call.db.fetch(queries.AUDIT_OF_ALL, *page)
    else:
        rows = await call.db.fetch(queries.AUDIT_OF_ACCOUNT, *page, query.account)
    entries = [
        AuditEntry(number, at, actor, address, name, account, realm, Raw(content))
        for number, at, actor, address, name, account, realm, content in rows[: query.limit]
    ]
    return AuditLog(entries, len(rows) > query.limit)


DOORS = [list_audit]
