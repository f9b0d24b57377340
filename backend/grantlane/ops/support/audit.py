"""Read the audit log."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Raw, Struct

from grantlane.config.model import MAX_INTEGER
from grantlane.core import names
from grantlane.ops.support import queries
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import NULL, Count, JsonObject, JsonObjectOrNull


class WhichWrites(Struct):
    account: UUID | None = None
    before: Count = MAX_INTEGER
    after: Count = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class AuditEntry(Struct):
    """`actor` is the name of the ops key, and `name` is the player's as of now.

    `content` is the request, and `outcome` what came of it that the request does not say.
    """

    id: int
    at: datetime
    actor: str
    address: str
    door: str
    account_id: UUID | None
    realm: str | None
    content: JsonObject
    name: str | None
    outcome: JsonObjectOrNull


class AuditLog(Struct):
    """If there is `more`, ask again with the last `id` as `before`."""

    entries: list[AuditEntry]
    more: bool


# Not `ops_any`, which would refuse an account that has been deleted.
@door("GET", "/api/ops/audit", "ops_all")
async def list_audit(call: Call, query: WhichWrites) -> AuditLog:
    """The writes made at ops routes, to one account or to any, newest first."""
    page = (query.before, query.limit + 1, query.after)
    if query.account is None:
        rows = await call.db.fetch(queries.AUDIT_OF_ALL, *page)
    else:
        rows = await call.db.fetch(queries.AUDIT_OF_ACCOUNT, *page, query.account)
    called = await names.of(call, {row["target"] for row in rows} - {None})
    entries = [
        AuditEntry(
            number,
            at,
            actor,
            address,
            name,
            account,
            realm,
            Raw(content),
            called.get(account),
            Raw(outcome) if outcome else NULL,
        )
        for number, at, actor, address, name, account, realm, content, outcome in rows[: query.limit]
    ]
    return AuditLog(entries, len(rows) > query.limit)


DOORS = [list_audit]
