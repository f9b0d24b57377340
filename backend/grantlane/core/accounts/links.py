"""Add logins to an account and take them off. Two accounts are never merged."""

import secrets
from base64 import b32encode
from uuid import UUID

from grantlane.base.errors import Refusal
from grantlane.core.accounts import logins, queries
from grantlane.core.accounts.logins import Kind
from grantlane.core.accounts.model import Logins, RealmInfo
from grantlane.core.facade import Locked
from grantlane.core.facade.queries import LIST_REALMS
from grantlane.platform.call import Call

_DEVICES = 50
# 120 bits: too many to guess, so a code needs neither a slow hash nor a throttle of its own.
_CODE_BYTES = 15


async def listed(call: Call) -> Logins:
    return Logins(list(dict.fromkeys(await logins.kinds(call))))


async def realms_of(call: Call, account: UUID) -> list[RealmInfo]:
    return [RealmInfo(*row) for row in await call.db.fetch(LIST_REALMS, account)]


async def add(tx: Locked, kind: Kind, subject: str) -> UUID | None:
    """None if the login is new. Otherwise the account that holds it, which may be this one."""
    while not await tx.db.run(queries.ADD_LOGIN, *logins.key_of(kind, subject), tx.account, tx.now):
        if holder := await logins.find(tx, kind, subject):
            return holder
    limit = _DEVICES if kind == "device" else 1
    if (await logins.kinds(tx)).count(kind) > limit:
        detail = f"an account has at most {limit} {kind} login{'s' if limit > 1 else ''}; unlink first"
        raise Refusal("bad_request", detail, limit=limit)
    return None


async def taken(call: Call, proven: UUID | None) -> Refusal:
    """The holder is shown only to a caller who has proved the login, and so could log in to it anyway."""
    other = proven and {"account_id": proven, "realms": await realms_of(call, proven)}
    detail = "another account holds that login; nothing was merged, and both accounts are as they were"
    return Refusal("login_taken", detail, other=other)


async def remove(tx: Locked, kind: Kind) -> None:
    if set(await logins.kinds(tx)) == {kind}:
        raise Refusal("bad_request", "that is the account's last way to log in; link another first")
    await tx.db.run(queries.REMOVE_LOGINS, tx.account, kind)
    if kind == "email":
        await tx.db.run(queries.REMOVE_PASSWORD, tx.account)


async def new_recovery_code(tx: Locked) -> str:
    letters = b32encode(secrets.token_bytes(_CODE_BYTES)).decode()
    await tx.db.run(queries.REMOVE_LOGINS, tx.account, "recovery")
    await add(tx, "recovery", letters)
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))
