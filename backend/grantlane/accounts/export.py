"""All that the database holds of one account, as JSON. A new per-player table needs no change here."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from msgspec import Raw, Struct
from sqlalchemy import Table

from grantlane.accounts import queries
from grantlane.db.query import Query
from grantlane.document import frames
from grantlane.facade import Locked, Stored
from grantlane.facade.queries import LIST_REALMS, LOCK_REALM, READ_WHOLE
from grantlane.offload import HEAVY_BYTES, offload
from grantlane.web import revocations
from grantlane.web.fields import Count

Row = dict[str, Any]

# The pieces that a save is stored in. The save itself is given instead.
_PIECES = {"saves": {"overlay", "layout", "key_marks", "base"}, "save_parts": {"frame"}}
# Elsewhere, a column of this name is a whole past save. An account can have gigabytes of them, so they are paged.
_COPY = "frame"
_PAGE_BYTES = 32_000_000
# Columns of JSON. Any other bytes come out as base64.
_JSON = {"summary", "extra", "state", "states"}


class Page(Struct):
    after: Count = 0


class Export(Struct):
    """`tables` has each table's rows. While `next` is a number, ask again with it as `after` for more past saves."""

    account_id: UUID
    exported_at: datetime
    tables: dict[str, list[Row]]
    next: int | None


async def export(tx: Locked, after: int) -> Export:
    # With plain saves shut out too, every table is seen at one moment.
    for realm, *_ in await tx.db.fetch(LIST_REALMS, tx.account):
        await tx.db.one(LOCK_REALM, tx.account, realm)
    tables: dict[str, list[Row]] = {}
    copies: list[tuple[Table, Row]] = []
    for table in queries.PER_PLAYER:
        if _COPY in table.c and table.name not in _PIECES:
            copies += [(table, row) for row in await _rows(tx, table)]
            tables[table.name] = []
        elif not after:
            tables[table.name] = await _rows(tx, table)
    if not after:
        for row in tables["saves"]:
            row["data"] = await _save(tx, row["realm"])
        tables |= await _shared(tx)
    size = 0
    for number, (table, row) in enumerate(copies[after:], after):
        if size >= _PAGE_BYTES:
            return Export(tx.account, tx.now, tables, number)
        data = await _copy(tx, table, row)
        tables[table.name].append(row | {"data": Raw(data)})
        size += len(data)
    return Export(tx.account, tx.now, tables, None)


async def _rows(tx: Locked, table: Table) -> list[Row]:
    hidden = {_COPY, *_PIECES.get(table.name, ())}
    owner = table.info.get("owner", "account_id")
    columns = ", ".join(f'"{c.name}"' for c in table.c if c.name not in hidden and not c.info.get("secret"))
    order = ", ".join(f'"{column.name}"' for column in table.primary_key)
    query = Query(f"SELECT {columns} FROM {table.name} WHERE {owner} = $1 ORDER BY {order}")
    records = await tx.db.fetch(query, tx.account)
    return await offload(len(records) * 200, lambda: [_readable(dict(record)) for record in records])


def _readable(row: Mapping[str, Any]) -> Row:
    return {name: _as_json(value) if name in _JSON else value for name, value in row.items()}


def _as_json(value: object) -> object:
    if isinstance(value, list):
        return list(map(_as_json, value))
    return Raw(value) if isinstance(value, bytes) and value else value


async def _save(tx: Locked, realm: str) -> Raw:
    row = await tx.db.one(READ_WHOLE, tx.account, realm)
    assert row is not None
    stored = Stored.of(row)
    return await offload(stored.size, stored.data)


async def _copy(tx: Locked, table: Table, row: Row) -> bytes:
    names = [column.name for column in table.primary_key]
    where = " AND ".join(f'"{name}" = ${place}' for place, name in enumerate(names, 1))
    query = Query(f"SELECT {_COPY} FROM {table.name} WHERE {where}")
    frame = await tx.db.value(query, *(row[name] for name in names))
    return await offload(row.get("size", HEAVY_BYTES), lambda: frames.decompress(frame) if frame else b"null")


async def _shared(tx: Locked) -> dict[str, list[Row]]:
    standing = await revocations.read(tx)
    ban = {"reason": standing.ban_reason, "until": standing.ban_until}
    return {
        **{table.name: await _rows(tx, table) for table in queries.OWNED},
        "logins": [dict(row) for row in await tx.db.fetch(queries.LIST_LOGINS, tx.account)],
        "payments": [dict(row) for row in await tx.db.fetch(queries.PAYMENTS, tx.account)],
        "bans": [] if standing.ban_reason is None else [ban],
    }
