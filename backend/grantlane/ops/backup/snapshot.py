"""Read an account, or the shared tables, as of one moment. It takes no lock, so play goes on."""

from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID

from msgspec.structs import asdict
from sqlalchemy import Table

from grantlane.base.db.paging import Pager
from grantlane.base.db.session import weigh
from grantlane.base.document import frames
from grantlane.base.offload import offload
from grantlane.core import facade
from grantlane.core.facade import Stored
from grantlane.core.facade.queries import one_moment
from grantlane.core.feature import installed
from grantlane.core.save import history
from grantlane.ops.backup import queries, tables
from grantlane.ops.backup.archive import Rows, Save, Writer
from grantlane.platform.call import Call

# Who holds a realm, and the replay of its last write, do not outlive a restore.
_PASSING = ("epoch", "epoch_why", "write_id", "write_digest", "write_pending")


async def take(call: Call, account: UUID | None, writer: Writer) -> int:
    """Returns the number of rows, which is 0 for an account that is gone. Raises `facade.Damaged`."""
    assert not call.db.in_transaction
    async with call.db.transaction():
        await call.db.fetch(one_moment())
        if account is None:
            return sum(
                [await _add_rows(call, table, writer) for table in tables.of_shared(installed(call).tables)]
            )
        own, *others = tables.of_account(installed(call).tables)
        if not await _add_rows(call, own, writer, account):
            return 0
        count = 1 + sum([await _add_rows(call, table, writer, account) for table in others])
        for (realm,) in await call.db.fetch(queries.REALMS, account):
            stored = await facade.peek(replace(call, account=account, realm=realm))
            await offload(stored.size, partial(_add_save, realm, stored, writer))
        return count


async def _add_rows(call: Call, table: Table, writer: Writer, *account: UUID) -> int:
    columns = tuple(str(column.name) for column in tables.archived_columns(table))
    count, pager = 0, Pager()
    after: list[object] = []
    while pager.has_more:
        query = queries.page(table, of_account=bool(account), first=not after)
        if not (page := await pager.next(call.db, query, *account, *after)):
            break
        if table.name == tables.HISTORY:
            for row in (dict(zip(columns, each, strict=True)) for each in page):
                await _add_copy(replace(call, account=row["account_id"], realm=row["realm"]), row, writer)
        else:
            await offload(weigh(page), partial(writer.add, Rows(str(table.name), columns, page)))
        count += len(page)
        after = [page[-1][columns.index(column.name)] for column in table.primary_key]
    return count


async def _add_copy(call: Call, row: dict[str, Any], writer: Writer) -> None:
    """In an archive, a history copy is whole. One that is damaged is flagged, and keeps only its id and its pin."""
    if row.pop("anchor") is not None or row["frame"] is None:
        text = await history.text_of(call, row["id"])
        row["frame"] = await offload(row["size"], partial(frames.compress_checked, text)) if text else b""
    await offload(
        len(row["frame"]), partial(writer.add, Rows(tables.HISTORY, tuple(row), [tuple(row.values())]))
    )


def _add_save(realm: str, stored: Stored, writer: Writer) -> None:
    head = {field: value for field, value in asdict(stored.head).items() if field not in _PASSING}
    writer.add(Save(realm, head, stored.document.text() if stored.document else None))
