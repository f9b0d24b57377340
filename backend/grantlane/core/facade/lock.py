"""The transaction, and the lock on an account."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NewType

from grantlane.base.errors import Refusal
from grantlane.core.facade import queries
from grantlane.platform.call import Call

# A call that holds its account's lock. Functions that write take one, so mypy finds a write outside it.
Locked = NewType("Locked", Call)


@asynccontextmanager
async def locked(call: Call) -> AsyncIterator[Locked]:
    """Commits at the end of the block, and rolls back if it raises. Read only after entering it."""
    is_outermost = not call.db.in_transaction
    async with call.db.locking(queries.LOCK_ACCOUNT, call.account) as is_there:
        if is_outermost:
            call.check_access()
        if not is_there:
            raise Refusal("unauthorized", "the account no longer exists; log in again")
        yield Locked(call)


async def lock_if_there(call: Call) -> Locked | None:
    """Until the open transaction ends. One that locks several accounts does so in order of id."""
    assert call.db.in_transaction
    return Locked(call) if await call.db.value(queries.LOCK_ACCOUNT, call.account) else None
