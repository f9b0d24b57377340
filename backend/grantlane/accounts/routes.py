from datetime import datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from grantlane.accounts import logins, queries
from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.facade.queries import LIST_REALMS
from grantlane.web import tokens
from grantlane.web.door import door


class DeviceLogin(Struct):
    device_id: Annotated[str, Meta(min_length=1, max_length=256, pattern=r"^[^\x00]*$")]


class LoggedIn(Struct):
    token: str
    account_id: UUID


class RealmInfo(Struct):
    realm: str
    ver: int
    generation: int
    saved_at: datetime | None
    bytes: int


class Me(Struct):
    account_id: UUID
    created_at: datetime
    server_time: datetime
    realms: list[RealmInfo]
    limits: dict[str, int]


@door("POST", "/api/auth/device", "anyone")
async def log_in_by_device(call: Call, body: DeviceLogin) -> LoggedIn:
    """Log in. A new device id makes a new account.

    Whoever knows the id can log in, so make it random, such as a UUID, and keep it on the device.
    """
    call.account = await logins.account_for(call, "device", body.device_id)
    return LoggedIn(tokens.issue(call.secret, call.account, call.now), call.account)


@door("GET", "/api/me")
async def me(call: Call) -> Me:
    """The account, its realms and its limits."""
    created_at = await call.db.value(queries.CREATED_AT, call.account)
    if created_at is None:
        raise Refusal("unauthorized", "the account no longer exists; log in again")
    realms = [RealmInfo(*row) for row in await call.db.fetch(LIST_REALMS, call.account)]
    limits = {"save_bytes": call.game.limits.save_bytes, "realms": call.game.limits.realms}
    return Me(call.account, created_at, call.now, realms, limits)


DOORS = [log_in_by_device, me]
