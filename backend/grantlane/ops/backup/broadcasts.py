"""A broadcast that has ended must run again for the accounts that are from before it. It pays nobody twice."""

from datetime import datetime, timedelta

from grantlane.base.db.query import Query
from grantlane.core.facade import Locked
from grantlane.ops.backup.archive import Rows
from grantlane.platform.call import Call

_CLOCKS_DIFFER = timedelta(days=1)

_FIRST_ACCOUNT_AT = Query("SELECT min(created_at) FROM accounts")
# Those that are for an account made at $1, and ended after $2.
_ENDED = Query("SELECT gid FROM broadcasts WHERE created_at >= $1 AND finished_at > $2")
_GIVEN = Query("SELECT gid FROM grants WHERE account_id = $1 AND source = 'ops' AND gid = ANY($2)")
_REOPEN = Query("UPDATE broadcasts SET finished_at = NULL WHERE gid = $1", writes="broadcasts")
# The job runs each label once.
_FORGET_PASS = Query("DELETE FROM job_passes WHERE job = 'broadcast' AND label = $1", writes="job_passes")


async def reopened(call: Call, broadcasts: Rows) -> Rows:
    """As they are to be added. A database that lacks one has not given it to the accounts that it has."""
    first = await call.db.value(_FIRST_ACCOUNT_AT)
    made, end = map(broadcasts.columns.index, ("created_at", "finished_at"))
    rows = [
        (*row[:end], None, *row[end + 1 :]) if first and first <= row[made] else row
        for row in broadcasts.rows
    ]
    return Rows(broadcasts.table, broadcasts.columns, rows)


async def reopen_for(tx: Locked, created_at: datetime, archived_at: datetime) -> None:
    """The account's rows have just been restored."""
    ended = await tx.db.fetch(_ENDED, created_at, archived_at - _CLOCKS_DIFFER)
    if owed := {f"all:{gid}": gid for (gid,) in ended}:
        given = {gid for (gid,) in await tx.db.fetch(_GIVEN, tx.account, list(owed))}
        for gift in sorted(owed.keys() - given):
            await tx.db.run(_REOPEN, owed[gift])
            await tx.db.run(_FORGET_PASS, owed[gift])
