"""From a login to its account."""

from hashlib import sha256
from uuid import UUID, uuid4

from grantlane.accounts import queries
from grantlane.call import Call


async def account_for(call: Call, kind: str, subject: str) -> UUID:
    """The first login makes the account. Two that race get the same one."""
    login = (kind, sha256(subject.encode()).digest())
    account: UUID | None = await call.db.value(queries.FIND_LOGIN, *login)
    if account is not None:
        return account
    account = uuid4()
    async with call.db.transaction():
        if await call.db.run(queries.ADD_LOGIN, *login, account, call.now):
            await call.db.run(queries.ADD_ACCOUNT, account, call.now)
            return account
    return await account_for(call, kind, subject)
