"""Check a password, under the throttle."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple
from uuid import UUID

from grantlane.base.errors import Refusal
from grantlane.core.accounts import hashing, logins, queries, sessions
from grantlane.core.accounts.guesses import Guess
from grantlane.core.facade import Locked
from grantlane.platform.call import NOBODY, Call


class Proof(NamedTuple):
    account: UUID
    hash: str


async def stored(call: Call, account: UUID) -> str | None:
    found: str | None = await call.db.value(queries.PASSWORD, account)
    return found


async def prove(call: Call, email: str, password: str) -> Proof | None:
    """An unknown email costs the same statements and the same hashing as a wrong password."""
    account = await logins.find(call, "email", email) or NOBODY
    hashed = await stored(call, account)
    right = await _is_right(call, logins.normalised("email", email), hashed, password)
    return Proof(account, hashed) if right and hashed else None


@asynccontextmanager
async def as_owner(
    call: Call, password: str | None, recovery_code: str | None = None
) -> AsyncIterator[Locked]:
    """The account's lock. Once an account has a password, a token alone is not enough to take the account away."""
    hashed = await stored(call, call.account)
    if hashed is not None and recovery_code is None:
        if password is None:
            raise Refusal("forbidden", "this account has a password, so send it as `password`")
        if not await _is_right(call, call.account.hex, hashed, password):
            raise Refusal("forbidden", "that is not this account's password")
    async with sessions.locked(call) as tx:
        if await stored(tx, tx.account) != hashed:
            raise Refusal("forbidden", "the account's password has just changed; send the new one")
        if hashed and recovery_code and await logins.find(tx, "recovery", recovery_code) != tx.account:
            raise Refusal("forbidden", "that is not this account's recovery code")
        yield tx


async def _is_right(call: Call, target: str, hashed: str | None, password: str) -> bool:
    guess = Guess(call, target)
    await guess.charge()
    try:
        right = await hashing.matches(call, hashed, password)
    except Refusal:
        # The worker was too busy to look. A player who retries as told must not be locked out by it.
        await guess.refund()
        raise
    if right:
        await guess.was_right()
    return right
