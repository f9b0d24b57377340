"""Put the shared tables back. Rows are only ever added, and no tile has a holder until its account is back."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from hashlib import sha256
from typing import IO
from uuid import UUID

import msgspec

from grantlane.features.tiles.recovery import ArchivedBoard
from grantlane.ops.backup import archive, broadcasts, tables
from grantlane.ops.backup.archive import Rows
from grantlane.ops.backup.archive_store import store_of
from grantlane.ops.backup.names import Name
from grantlane.ops.backup.restore import insert
from grantlane.platform.call import Call

# Restored whatever the date. The payments here are those of deleted accounts, which no other archive holds.
_LASTING = (tables.DELETED, "payments", "early_refunds", "audit_log")
# What even one account needs: who is deleted, which periods are closed, or it would win them alone, and what it
# may be owed.
_GUARDS = (tables.DELETED, "board_winners", tables.BROADCASTS, tables.TILES)


async def restore_shared(call: Call, archives: Sequence[Name], at: datetime | None) -> ArchivedBoard:
    """The newest alone will not do: it may be of a server that ran on an empty database after the loss."""
    board = ArchivedBoard()
    # From one archive to the next, most pages are the same.
    done: set[bytes] = set()
    for name in reversed(archives):
        async with store_of(call).checked(name) as file, call.db.transaction():
            for record in _rows_in(file, name):
                if not at or name.at <= at or record.table in _LASTING:
                    digest = sha256(msgspec.msgpack.encode(record)).digest()
                    if digest not in done:
                        done.add(digest)
                        await _add(call, record, board)
    await board.lay_out(call)
    return board


async def restore_guards(call: Call, archives: Sequence[Name]) -> ArchivedBoard:
    board = ArchivedBoard()
    for name in reversed(archives):
        async with store_of(call).checked(name) as file, call.db.transaction():
            for record in _rows_in(file, name):
                if record.table in _GUARDS:
                    await _add(call, record, board)
    await board.lay_out(call)
    return board


async def deleted_in(call: Call, archives: Sequence[Name]) -> set[UUID]:
    found: set[UUID] = set()
    for name in archives:
        async with store_of(call).checked(name) as file:
            for record in _rows_in(file, name):
                if record.table == tables.DELETED:
                    found.update(UUID(row[record.columns.index("account_id")]) for row in record.rows)
    return found


def _rows_in(file: IO[bytes], name: Name) -> Iterator[Rows]:
    return (record for record in archive.records(file, name) if isinstance(record, Rows))


async def _add(call: Call, record: Rows, board: ArchivedBoard) -> None:
    if record.table == tables.TILES:
        for row in record.rows:
            board.add(dict(zip(record.columns, row, strict=True)))
    elif record.table == tables.BROADCASTS:
        await insert(call, await broadcasts.reopened(call, record))
    else:
        await insert(call, record)
