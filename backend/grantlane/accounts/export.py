"""All that the database holds of one account, as JSON. A new per-player table needs no change here."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID

from msgspec import Raw, Struct
from sqlalchemy import Table

from grantlane import facade
from grantlane.accounts import queries
from grantlane.db.query import Query
from grantlane.facade import Locked
from grantlane.facade.queries import LIST_REALMS
from grantlane.offload import offload
from grantlane.save import history
from grantlane.web import revocations
from grantlane.web.fields import Count

Row = dict[str, Any]

# The pieces that saves are stored in. The saves themselves are given instead.
_PIECES = {
    "saves": {"overlay", "layout", "key_marks", "base"},
    "save_journal": {"delta", "base"},
    "save_parts": {"frame"},
    "save_history": {"frame"},
    "save_anchors": {"frame"},
}
# An account can have gigabytes of past saves, so they are paged.
_HISTORY = "save_history"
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
        # This also mends or converts a realm that needs it, before its rows are listed.
        await facade.hold(Locked(replace(tx, realm=realm)))
    tables: dict[str, list[Row]] = {}
    copies: list[Row] = []
    for table in queries.PER_PLAYER:
        if table.name == _HISTORY:
            copies, tables[_HISTORY] = await _rows(tx, table), []
        elif not after:
            tables[table.name] = await _rows(tx, table)
    if not after:
        for row in tables["saves"]:
            row["data"] = await _save(tx, row["realm"])
        tables |= await _shared(tx)
    size = 0
    for number, row in enumerate(copies[after:], after):
        if size >= _PAGE_BYTES:
            return Export(tx.account, tx.now, tables, number)
        data = await history.text_of(replace(tx, realm=row["realm"]), row["id"]) or b"null"
        tables[_HISTORY].append(row | {"data": Raw(data)})
        size += len(data)
    return Export(tx.account, tx.now, tables, None)


async def _rows(tx: Locked, table: Table) -> list[Row]:
    hidden = _PIECES.get(table.name, ())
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
    stored = await facade.read(replace(tx, realm=realm))
    return await offload(stored.size, stored.data)


async def _shared(tx: Locked) -> dict[str, list[Row]]:
    standing = await revocations.read(tx)
    ban = {"reason": standing.ban_reason, "until": standing.ban_until}
    return {
        **{table.name: await _rows(tx, table) for table in queries.OWNED},
        "logins": [dict(row) for row in await tx.db.fetch(queries.LIST_LOGINS, tx.account)],
        "payments": [dict(row) for row in await tx.db.fetch(queries.PAYMENTS, tx.account)],
        "bans": [] if standing.ban_reason is None else [ban],
    }
