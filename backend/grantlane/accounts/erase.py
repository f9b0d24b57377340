"""Delete an account."""

from uuid import UUID

from grantlane import facts
from grantlane.accounts import queries
from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.facade import Locked
from grantlane.save import operations
from grantlane.web import revocations
from grantlane.web.standing import Standing


def check_confirmation(call: Call, confirm: UUID) -> None:
    if confirm != call.account:
        raise Refusal("bad_request", "`confirm` must be the id of the account to delete; nothing was deleted")


async def erase(tx: Locked) -> None:
    """Its payments stay, so that none can be credited again."""
    await facts.tell(tx, facts.Erasing())
    await operations.erase(tx)
    for query in queries.ERASE:
        await tx.db.run(query, tx.account)
    await tx.db.run(queries.RECORD_DELETION, tx.account, tx.now)
    before = await revocations.read(tx)
    unbanned = Standing(before.series, changed_at=before.changed_at)
    await revocations.write(tx, unbanned.without_any_session(tx.now))
