"""Make, list and revoke named ops keys."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from grantlane.base.errors import Refusal
from grantlane.ops.support import queries
from grantlane.platform.call import Call
from grantlane.platform.web import ops_keys
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Name

MAX_KEYS = 1000

Access = Literal["read", "full"]


class WhichOpsKey(Struct, forbid_unknown_fields=True):
    name: Name


class WantedOpsKey(WhichOpsKey):
    access: Access


class NewOpsKey(Struct):
    name: str
    access: Access
    key: str


class OpsKey(Struct):
    name: str
    access: Access
    created_at: datetime
    revoked_at: datetime | None


class RevokedOpsKey(OpsKey):
    replayed: bool


class OpsKeys(Struct):
    keys: list[OpsKey]


@door("GET", "/api/ops/keys", "ops_all", root=True)
async def list_ops_keys(call: Call) -> OpsKeys:
    """The named keys, revoked ones included."""
    return OpsKeys([OpsKey(*row) for row in await call.db.fetch(queries.LIST_KEYS)])


@door("POST", "/api/ops/keys", "ops_all", refusals=("key_reused",), root=True)
async def add_ops_key(call: Call, body: WantedOpsKey) -> NewOpsKey:
    """Make a key. It is shown this once.

    A name is never used again, so that it means one key throughout the audit log.
    """
    if len(await call.db.fetch(queries.LIST_KEYS)) >= MAX_KEYS:
        raise Refusal("bad_request", f"there can be at most {MAX_KEYS} keys", limit=MAX_KEYS)
    key, digest = ops_keys.mint()
    if body.name == ops_keys.ROOT or not await call.db.run(
        queries.ADD_KEY, body.name, digest, body.access, call.now
    ):
        raise Refusal("key_reused", f"the name {body.name!r} is taken, and a key is shown only once")
    return NewOpsKey(body.name, body.access, key)


@door("POST", "/api/ops/keys/revoke", "ops_all", refusals=("not_found",), root=True)
async def revoke_ops_key(call: Call, body: WhichOpsKey) -> RevokedOpsKey:
    """Revoke a key. Once this has answered, nothing more is written with it."""
    if body.name == ops_keys.ROOT:
        raise Refusal("bad_request", "the root key is changed in the server's settings")
    revoked = await call.db.run(queries.REVOKE_KEY, body.name, call.now)
    row = await call.db.one(queries.KEY_BY_NAME, body.name)
    if row is None:
        raise Refusal("not_found", f"there is no key {body.name!r}")
    return RevokedOpsKey(**row, replayed=not revoked)


DOORS = [list_ops_keys, add_ops_key, revoke_ops_key]
