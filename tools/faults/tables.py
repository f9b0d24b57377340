"""The invariants that no door shows, read from the database itself."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import asyncpg

from grantlane.document.model import Document, Texts, Unloaded
from grantlane.facade import Stored
from grantlane.facade.queries import READ_WHOLE
from tools.faults.records import Records
from tools.faults.verdict import Invariant

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]

_PARTS = "SELECT name, frame FROM save_parts WHERE account_id = $1 AND realm = 'main'"

# A server mends damaged parts when it meets them, and then this flag is all that is left.
_REBUILDS = "SELECT note FROM flags WHERE account_id = $1 AND kind IN ('watermark_behind', 'part_damaged')"

_UNBALANCED = """
    SELECT currency, total, balance
    FROM (SELECT realm, currency, sum(amount) AS total FROM ledger WHERE account_id = $1 GROUP BY 1, 2) l
    FULL JOIN (SELECT realm, currency, balance FROM wallets WHERE account_id = $1) w USING (realm, currency)
    WHERE total IS DISTINCT FROM balance OR balance < 0
"""


async def check_tables(database_url: str, accounts: Sequence[Records]) -> None:
    connection = await asyncpg.connect(database_url)
    try:
        async with connection.transaction(isolation="repeatable_read", readonly=True):
            for records in accounts:
                await _check_parts(connection, records)
                for (note,) in await connection.fetch(_REBUILDS, records.account_id):
                    records.breach(Invariant.PARTS, f"a server had to rebuild them: {note}")
                for currency, total, balance in await connection.fetch(_UNBALANCED, records.account_id):
                    records.breach(
                        Invariant.LEDGER, f"{currency} sums to {total}, and its balance is {balance}"
                    )
    finally:
        await connection.close()


async def _check_parts(connection: "Connection", records: Records) -> None:
    """Join the save from the parts alone, and from the monolith alone."""
    row = await connection.fetchrow(READ_WHOLE.sql, records.account_id, "main")
    stored = Stored.of(row) if row else Stored()
    frames = {part["name"]: part["frame"] for part in await connection.fetch(_PARTS, records.account_id)}
    if not stored.watermark_matches:
        records.breach(Invariant.PARTS, f"the watermark does not match ver {stored.head.ver}")
    monolith = stored.document or Document.empty()
    if odd := frames.keys() ^ monolith.parts().keys():
        records.breach(Invariant.PARTS, f"only one of the two has the parts {sorted(odd)}")
    records.verdict.count("checked", "parts", len(frames))
    try:
        if Document(monolith.root, monolith.marks, Texts(frames)).text() != monolith.text():
            records.breach(Invariant.PARTS, f"they join to another save than ver {stored.head.ver}")
    except Unloaded as error:
        records.breach(Invariant.PARTS, f"the part {error.part} is not that of ver {stored.head.ver}")
