"""The invariants that no door shows, read from the database itself."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from grantlane.core.facade.parts import Fetched
from grantlane.core.facade.queries import READ, READ_BY_PARTS
from grantlane.core.facade.replay import Replay
from grantlane.core.facade.snapshot import Damaged, Snapshot
from tools.faults.database import connected
from tools.faults.records import Records
from tools.faults.verdict import Invariant

if TYPE_CHECKING:
    from tools.faults.database import Connection

# A server mends damage when it meets it, and then this flag is all that is left.
_REBUILDS = """
    SELECT note FROM flags WHERE account_id = $1 AND kind IN ('watermark_behind', 'part_damaged', 'save_damaged')
"""
_REPAIRS = "SELECT note FROM flags WHERE account_id = $1 AND kind IN ('balance_repaired', 'ledger_negative')"

_UNBALANCED = """
    SELECT currency, total, balance
    FROM (SELECT realm, currency, sum(amount) AS total FROM ledger WHERE account_id = $1 GROUP BY 1, 2) l
    FULL JOIN (SELECT realm, currency, balance FROM wallets WHERE account_id = $1) w USING (realm, currency)
    WHERE total IS DISTINCT FROM balance OR balance < 0
"""


async def check_tables(database_url: str, accounts: Sequence[Records]) -> None:
    async with (
        connected(database_url) as connection,
        connection.transaction(isolation="repeatable_read", readonly=True),
    ):
        for records in accounts:
            await _check_parts(connection, records)
            for (note,) in await connection.fetch(_REBUILDS, records.account_id):
                records.breach(Invariant.PARTS, f"a server had to rebuild them: {note}")
            for (note,) in await connection.fetch(_REPAIRS, records.account_id):
                records.breach(Invariant.LEDGER, f"a job had to repair a balance: {note}")
            for currency, total, balance in await connection.fetch(_UNBALANCED, records.account_id):
                records.breach(Invariant.LEDGER, f"{currency} sums to {total}, and its balance is {balance}")


async def _check_parts(connection: "Connection", records: Records) -> None:
    """Join the save from its base and journal alone, and from its parts and journal alone."""
    row = await connection.fetchrow(READ.sql, records.account_id, "main", 0)
    if row is None or not row["size"]:
        return
    if not row["in_step"]:
        records.breach(Invariant.PARTS, f"the watermark does not match ver {row['ver']}")
    replay = Replay(Snapshot(), {})
    try:
        for sealed in row["entries"]:
            replay.add(sealed)
        pieces = replay.snapshot(row["checksum"]).pieces()
    except Damaged:
        records.breach(Invariant.PARTS, f"the base and the journal do not give ver {row['ver']}")
        return
    records.verdict.count("checked", "journal entries", len(row["entries"]))
    by_parts = await connection.fetchrow(READ_BY_PARTS.sql, records.account_id, "main", row["size"])
    assert by_parts is not None
    fetched = Fetched(by_parts)
    records.verdict.count("checked", "parts", len(pieces))
    for name, text in pieces.items():
        if fetched.piece(name) != text:
            records.breach(Invariant.PARTS, f"the part {name} is not that of ver {row['ver']}")
