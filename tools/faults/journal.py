"""Prune the journal under traffic, and hold every version in it and in history to the text that was accepted."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from uuid import UUID

import msgspec

from grantlane.base.db.query import Query
from grantlane.base.errors import Refusal
from grantlane.core.facade.replay import versions
from grantlane.ops.upkeep import retention
from grantlane.platform.call import Call
from grantlane.platform.jobs.calls import calling
from tools.faults.records import Records, Write, digest_of
from tools.faults.rig import Rig
from tools.faults.tab import Tab
from tools.faults.verdict import Invariant

# The pruner's own. The servers keep the game's, so that their job lets no version go unseen.
_WINDOW = timedelta(seconds=1)
_PAUSE_SECONDS = 0.1

_ROWS = Query("""
    SELECT ver, at, schema, checksum, delta, base FROM save_journal
    WHERE account_id = $1 AND realm = 'main' ORDER BY ver
""")
_DETACHED = Query("SELECT count(*) FROM save_history WHERE account_id = $1 AND anchor IS NOT NULL")


class _Kept(msgspec.Struct):
    data: msgspec.Raw


class Pruner:
    """Makes the retention job's visits, as a worker of its own. It reads each version before that can go."""

    def __init__(self, rig: Rig, accounts: Sequence[Records]) -> None:
        self._service = rig.service(lambda: rig.clocks.now() - _WINDOW)
        self.paused = asyncio.Lock()
        self._accounts = accounts
        self._is_stopping = False

    async def run(self) -> None:
        while not self._is_stopping:
            for records in self._accounts:
                await asyncio.sleep(_PAUSE_SECONDS)
                if self._is_stopping:
                    return
                async with self.paused:
                    await self._visit(records)

    def stop(self) -> None:
        self._is_stopping = True

    async def read_all(self) -> None:
        async with self.paused:
            # Its connection may be to a PostgreSQL that has since been killed.
            await self.close()
            for records in self._accounts:
                with self._calling(records) as call:
                    await _read(call, records)

    async def count_what_is_left(self) -> None:
        await self.close()
        for records in self._accounts:
            with self._calling(records) as call:
                first = await _read(call, records)
                records.verdict.count("journal", "pruned versions", first - 1)
                detached = await call.db.value(_DETACHED, call.account)
                records.verdict.count("journal", "detached copies", detached)

    async def close(self) -> None:
        await self._service.pool.close()

    async def _visit(self, records: Records) -> None:
        with self._calling(records) as call:
            try:
                await _read(call, records)
                await retention.visit(call, "")
            except Refusal as refusal:
                if refusal.code != "unavailable":
                    raise
            for note in call.flags.values():
                records.breach(Invariant.JOURNAL, f"pruning met damage: {note}")

    def _calling(self, records: Records) -> AbstractContextManager[Call]:
        return calling(self._service.call, UUID(records.account_id))


async def _read(call: Call, records: Records) -> int:
    """Note the text of each version that the journal has now. Returns the first one's `ver`."""
    rows = await call.db.fetch(_ROWS, call.account)
    for row, version in zip(rows, versions(rows), strict=True):
        document = version.snapshot and version.snapshot.document
        if version.ver not in records.journal and row["base"] and row["delta"]:
            records.verdict.count("journal", "folds")
        digest = digest_of(document.text()) if document else None
        records.journal[version.ver] = records.journal.get(version.ver, frozenset()) | {digest}
    return int(rows[0]["ver"]) if rows else 1


def check_journal(records: Records, lineage: list[Write]) -> None:
    accepted = _accepted(lineage)
    for ver in sorted(accepted.keys() | records.journal.keys()):
        if ver not in records.journal:
            records.breach(Invariant.JOURNAL, f"ver {ver} was never seen in the journal")
        elif None in records.journal[ver]:
            records.breach(Invariant.JOURNAL, f"the journal could not give ver {ver}")
        elif records.journal[ver] != {accepted.get(ver)}:
            records.breach(Invariant.JOURNAL, f"the journal's ver {ver} is not the text that was accepted")
    records.verdict.count("journal", "versions", len(records.journal))


async def check_history(tab: Tab, lineage: list[Write]) -> None:
    """A refused copy is of a save that was sent on top of its `ver`."""
    records, accepted = tab.records, _accepted(lineage)
    sent = {(write.base_ver, write.digest) for write in records.writes.values()}
    for kept in tab.expect(await tab.ops("history"))["versions"]:
        reply = await tab.ops("version", id=kept["id"])
        data = msgspec.json.decode(reply.content, type=_Kept).data if reply.status == 200 else b""
        found = kept["ver"], digest_of(bytes(data))
        if found not in (sent if kept["why"] == "refused" else accepted.items()):
            records.breach(
                Invariant.JOURNAL, f"history's copy {kept['id']} is not the text of ver {kept['ver']}"
            )
        records.verdict.count("journal", "history copies")


def _accepted(lineage: list[Write]) -> dict[int, int]:
    return {write.base_ver + 1: write.digest for write in lineage}
