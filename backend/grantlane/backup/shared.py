"""Put the shared tables back. Rows are only ever added."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from uuid import UUID

import msgspec

from grantlane.backup import archive, tables
from grantlane.backup.archive import Rows
from grantlane.backup.names import Name
from grantlane.backup.restore import insert
from grantlane.backup.shelf import Shelf, shelf_of
from grantlane.call import Call

# Restored whatever the date. The payments here are those of deleted accounts, which no other archive holds.
_LASTING = (tables.DELETED, "payments", "audit_log")
# Longer than a sweep takes.
_SWEEP = timedelta(days=1)


async def restore_shared(call: Call, archives: Sequence[Name], at: datetime | None) -> None:
    """The newest alone will not do: it may be of a server that ran on an empty database after the loss."""
    # From one archive to the next, most pages are the same.
    done: set[bytes] = set()
    for name in reversed(archives):
        async with shelf_of(call).checked(name) as file, call.db.transaction():
            for record in archive.records(file, name):
                if isinstance(record, Rows) and (not at or name.at <= at or record.table in _LASTING):
                    await _add_once(call, record, name, done)


async def restore_guards(call: Call, name: Name) -> None:
    """What even one account needs: who is deleted, and which periods are closed, or it would win them alone."""
    async with shelf_of(call).checked(name) as file, call.db.transaction():
        for record in archive.records(file, name):
            if isinstance(record, Rows) and record.table in (tables.DELETED, "board_winners"):
                await insert(call, record)


async def deleted_yet_kept(shelf: Shelf, archives: Sequence[Name]) -> set[UUID]:
    """Deleted accounts that have archives. As a rule there are none, since the sweep deletes those."""
    found: set[UUID] = set()
    seen: set[UUID] = set()
    for name in archives:
        async with shelf.checked(name) as file:
            for record in archive.records(file, name):
                if isinstance(record, Rows) and record.table == tables.DELETED:
                    accounts = {UUID(row[record.columns.index("account_id")]) for row in record.rows}
                    found |= {account for account in accounts - seen if await shelf.of(account)}
                    seen |= accounts
    return found


async def _add_once(call: Call, record: Rows, name: Name, done: set[bytes]) -> None:
    digest = sha256(msgspec.msgpack.encode(record)).digest()
    if digest not in done:
        done.add(digest)
        await insert(call, _reopened(record, name.at) if record.table == tables.BROADCASTS else record)


def _reopened(broadcasts: Rows, at: datetime) -> Rows:
    """One that ran during the sweep is missing from the accounts archived before it. It pays nobody twice."""
    place = broadcasts.columns.index("finished_at")
    rows = [
        (*row[:place], None, *row[place + 1 :]) if row[place] and abs(at - row[place]) < _SWEEP else row
        for row in broadcasts.rows
    ]
    return Rows(broadcasts.table, broadcasts.columns, rows)
