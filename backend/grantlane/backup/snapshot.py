"""Read an account, or the shared tables, as of one moment. It takes no lock, so play goes on."""

from dataclasses import replace
from functools import partial
from uuid import UUID

from msgspec.structs import asdict
from sqlalchemy import Table

from grantlane import facade
from grantlane.backup import queries, tables
from grantlane.backup.archive import Rows, Save, Writer
from grantlane.call import Call
from grantlane.facade import Stored
from grantlane.offload import offload

# Who holds a realm, and the replay of its last write, do not outlive a restore.
_PASSING = ("epoch", "epoch_why", "write_id", "write_digest", "write_pending")


async def take(call: Call, account: UUID | None, writer: Writer) -> int:
    """Returns the number of rows, which is 0 for an account that is gone."""
    assert not call.db.in_transaction
    async with call.db.transaction():
        await call.db.fetch(queries.one_snapshot())
        if account is None:
            return sum([await _add_rows(call, table, writer) for table in tables.OF_SHARED])
        own, *others = tables.OF_ACCOUNT
        if not await _add_rows(call, own, writer, account):
            return 0
        count = 1 + sum([await _add_rows(call, table, writer, account) for table in others])
        for (realm,) in await call.db.fetch(queries.REALMS, account):
            stored = await facade.peek(replace(call, account=account, realm=realm))
            await offload(stored.size, partial(_add_save, realm, stored, writer))
        return count


async def _add_rows(call: Call, table: Table, writer: Writer, *account: UUID) -> int:
    count = 0
    after: list[object] = []
    while page := await call.db.fetch(
        queries.page(table, of_account=bool(account), first=not after), *account, *after
    ):
        rows = Rows(str(table.name), tuple(page[0].keys()), list(map(tuple, page)))
        size = sum([len(value) for row in rows.rows for value in row if type(value) in (bytes, str)])
        await offload(size, partial(writer.add, rows))
        count += len(page)
        if len(page) < queries.PAGE_ROWS:
            break
        after = [page[-1][column.name] for column in table.primary_key]
    return count


def _add_save(realm: str, stored: Stored, writer: Writer) -> None:
    head = {field: value for field, value in asdict(stored.head).items() if field not in _PASSING}
    writer.add(Save(realm, head, stored.document.text() if stored.document else None))
