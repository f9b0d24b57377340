"""What a write changed in a realm, found by looking before and after it."""

from dataclasses import dataclass

from msgspec import Struct

from grantlane.base.offload import offload
from grantlane.core import facade
from grantlane.core.facade import Head, Locked
from grantlane.core.inventory.naming import counted, names_of
from grantlane.core.wallet import ledger
from grantlane.core.wallet.rules import totals
from grantlane.ops.console import queries
from grantlane.ops.support.compare import Comparison


@dataclass(frozen=True)
class State:
    ver: int
    balances: dict[str, int]
    pending: set[int]
    live: set[str]
    # The save, if it was asked for.
    text: bytes | None


class Balance(Struct):
    currency: str
    before: int
    after: int


class Effects(Struct):
    """`ver` is the save's before the write. `opened` grants become pending, and `closed` ones stop being so.

    The opened ones bring the `offered` items and take out the `removed` ones. Items are counted by name.
    `save` is null except for a rollback.
    """

    ver: int
    balances: list[Balance]
    opened: int
    closed: int
    offered: dict[str, int]
    removed: dict[str, int]
    killed: dict[str, int]
    save: Comparison | None = None


async def look(tx: Locked, *, at_save: bool) -> State:
    await facade.lock_realm(tx)
    text = None
    if at_save:
        document = (await facade.read(tx)).document
        text = await offload(document.size, document.text) if document else b"{}"
    head, realm = await facade.read_head(tx) or Head(), (tx.account, tx.realm)
    still_open = await tx.db.value(queries.OPEN_GRANTS, *realm, head.settled_through, tx.now)
    live = await tx.db.value(queries.LIVE_ITEMS, *realm)
    pending = set(filter(head.awaits, still_open or ()))
    return State(head.ver, totals(await ledger.balances(tx)), pending, set(live or ()), text)


async def between(tx: Locked, old: State, new: State) -> Effects:
    """While the write still stands."""
    balances = [
        Balance(name, old.balances.get(name, 0), balance)
        for name, balance in new.balances.items()
        if balance != old.balances.get(name, 0)
    ]
    opened, killed = new.pending - old.pending, old.live - new.live
    rows = await tx.db.fetch(queries.UIDS_OF_GRANTS, tx.account, tx.realm, list(opened))
    # A pending grant leaves out its dead items.
    offered = {uid for row in rows for uid in row["uids"]} & new.live
    removed = {uid for row in rows for uid in row["removes"]} - new.live
    names = await names_of(tx, offered | removed | killed)

    def by_name(uids: set[str]) -> dict[str, int]:
        return counted(names.get(uid, uid) for uid in sorted(uids))

    closed = old.pending - new.pending
    return Effects(
        old.ver, balances, len(opened), len(closed), by_name(offered), by_name(removed), by_name(killed)
    )
