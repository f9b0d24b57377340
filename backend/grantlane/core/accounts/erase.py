"""Delete an account."""

from uuid import UUID

from grantlane.base.errors import Refusal
from grantlane.core import events
from grantlane.core.accounts import queries
from grantlane.core.facade import Locked
from grantlane.core.save import operations
from grantlane.platform.call import Call
from grantlane.platform.web import revocations
from grantlane.platform.web.standing import Access


def check_confirmation(call: Call, confirm: UUID) -> None:
    if confirm != call.account:
        raise Refusal("bad_request", "`confirm` must be the id of the account to delete; nothing was deleted")


async def erase(tx: Locked) -> None:
    """Its payments stay, so that none can be credited again."""
    await events.tell(tx, events.Erasing())
    await operations.erase(tx)
    for query in queries.ERASE:
        await tx.db.run(query, tx.account)
    await tx.db.run(queries.RECORD_DELETION, tx.account, tx.now)
    before = await revocations.read(tx)
    unbanned = Access(before.series, changed_at=before.changed_at)
    await revocations.write(tx, unbanned.without_any_session(tx.now))
