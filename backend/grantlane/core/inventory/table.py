"""Read and write the item table. A row is written only if it changed."""

from collections.abc import Collection, Iterable

from asyncpg import Record
from msgspec.structs import astuple

from grantlane.core.facade import Locked
from grantlane.core.inventory import queries
from grantlane.core.inventory.entry import Entry
from grantlane.platform.call import Call

# Up to this many rows join the transaction's other writes. Each count is another statement to prepare.
_FEW = 4


class Entries(dict[str, Entry]):
    """The rows that one transaction has read or made, by uid. `store` writes those that differ."""

    def __init__(self, tx: Locked) -> None:
        super().__init__()
        self._tx = tx
        self._stored: dict[str, tuple[object, ...]] = {}

    async def load(self, uids: Iterable[str]) -> None:
        if wanted := [uid for uid in uids if uid not in self]:
            self._take(await self._tx.db.fetch(queries.BY_UID, self._tx.account, self._tx.realm, wanted))

    async def load_live_or_present(self) -> None:
        self._take(await self._tx.db.fetch(queries.LIVE_OR_PRESENT, self._tx.account, self._tx.realm))

    async def store(self) -> None:
        rows = {uid: row for uid, entry in self.items() if (row := astuple(entry)) != self._stored.get(uid)}
        changed = [(self._tx.account, self._tx.realm, *row) for row in rows.values()]
        if len(changed) <= _FEW:
            self._tx.db.queue(*(queries.STORE.bind(*row) for row in changed))
        else:
            await self._tx.db.run_each(queries.STORE, changed)
        self._stored.update(rows)

    def _take(self, rows: list[Record]) -> None:
        for row in rows:
            if row["uid"] not in self:
                self[row["uid"]] = Entry(*row)
                self._stored[row["uid"]] = tuple(row)


async def dead_among(call: Call, uids: Collection[str]) -> set[str]:
    rows = await call.db.fetch(queries.DEAD_AMONG, call.account, call.realm, list(uids)) if uids else []
    return {row["uid"] for row in rows}
