"""A player's own logins."""

from msgspec import Struct

from grantlane.base.errors import Refusal
from grantlane.core.accounts import (
    earlier_codes,
    hashing,
    links,
    logins,
    passwords,
    queries,
    sessions,
    steam,
    studio,
)
from grantlane.core.accounts.logins import Kind
from grantlane.core.accounts.model import (
    DeviceLogin,
    JwtLogin,
    Logins,
    NewEmailLogin,
    NewPassword,
    Owner,
    RecoveryCode,
    Secret,
    SteamLogin,
)
from grantlane.core.accounts.sessions import LoggedIn
from grantlane.platform.call import Call
from grantlane.platform.web.door import door


class Unlink(Owner):
    kind: Kind


class ChangePassword(Owner):
    new_password: NewPassword


class NewCode(Struct):
    """An account that has a password must send it. `old_code` loses at once its power to reclaim the account."""

    password: Secret | None = None
    old_code: Secret | None = None


@door("POST", "/api/me/link/device", refusals=("login_taken",))
async def link_device(call: Call, body: DeviceLogin) -> Logins:
    """Let this device id log in to the account."""
    return await _link(call, "device", body.device_id)


@door("POST", "/api/me/link/steam", refusals=("login_taken", "forbidden", "not_found"))
async def link_steam(call: Call, body: SteamLogin) -> Logins:
    """Let this Steam user log in to the account."""
    return await _link(call, "steam", await steam.steam_id(call, body.ticket, "forbidden"))


@door("POST", "/api/me/link/jwt", refusals=("login_taken", "forbidden", "not_found"))
async def link_jwt(call: Call, body: JwtLogin) -> Logins:
    """Let this user of the studio's login service log in to the account."""
    return await _link(call, "jwt", studio.subject_of(call, body.jwt, "forbidden"))


async def _link(call: Call, kind: Kind, subject: str) -> Logins:
    async with sessions.locked(call) as tx:
        holder = await links.add(tx, kind, subject)
        if holder not in (None, tx.account):
            raise await links.taken(tx, holder)
        return await links.listed(tx)


@door("POST", "/api/me/link/email", refusals=("login_taken", "forbidden"))
async def link_email(call: Call, body: NewEmailLogin) -> Logins:
    """Give the account an email and a password. No mail is sent."""
    holder = await logins.find(call, "email", body.email)
    if holder is None:
        hashed = await hashing.hashed(call, body.password)
        async with sessions.locked(call) as tx:
            holder = await links.add(tx, "email", body.email)
            if holder is None:
                await earlier_codes.keep_if_unproven(tx)
                await tx.db.run(queries.SET_PASSWORD, tx.account, hashed, tx.now)
                return await links.listed(tx)
    proof = await passwords.prove(call, body.email, body.password)
    if holder != call.account:
        raise await links.taken(call, proof.account if proof else None)
    if proof is None:
        raise Refusal("forbidden", "the account has this email already, with another password")
    return await links.listed(call)


@door("POST", "/api/me/unlink", refusals=("forbidden",), vital=True)
async def unlink(call: Call, body: Unlink) -> Logins:
    """Remove the account's logins of one kind, unless it has no other. Tokens stay good."""
    async with passwords.as_owner(call, body.password, body.recovery_code) as tx:
        if body.kind == "recovery":
            await earlier_codes.keep_if_unproven(tx)
        await links.remove(tx, body.kind)
        return await links.listed(tx)


@door("POST", "/api/me/password", refusals=("forbidden",), vital=True)
async def change_password(call: Call, body: ChangePassword) -> LoggedIn:
    """Change the password. Every token is revoked, and the answer holds a new one."""
    hashed = await hashing.hashed(call, body.new_password)
    async with passwords.as_owner(call, body.password, body.recovery_code) as tx:
        if await passwords.stored(tx, tx.account) is None:
            raise Refusal("bad_request", "the account has no password; link an email first")
        await tx.db.run(queries.SET_PASSWORD, tx.account, hashed, tx.now)
        await sessions.end_all(tx)
        return await sessions.start(tx, tx.account)


@door("POST", "/api/me/recovery-code", refusals=("forbidden",), vital=True)
async def new_recovery_code(call: Call, body: NewCode) -> RecoveryCode:
    """Make a recovery code, in place of any earlier one. It is shown only this once."""
    # The old code is no proof here: if this answer were lost, the player would be left with none.
    async with passwords.as_owner(call, body.password) as tx:
        if body.old_code and await earlier_codes.holder(tx, body.old_code) != tx.account:
            raise Refusal("forbidden", "`old_code` is no code of this account, or it has already ended")
        await earlier_codes.keep_if_unproven(tx)
        if body.old_code:
            await earlier_codes.end(tx, body.old_code)
        return RecoveryCode(await links.new_recovery_code(tx))


DOORS = [link_device, link_email, link_steam, link_jwt, unlink, change_password, new_recovery_code]
