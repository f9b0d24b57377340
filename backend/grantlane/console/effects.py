"""What a write changed in a realm, found by looking before and after it."""

from dataclasses import dataclass

from msgspec import Struct

from grantlane import facade
from grantlane.console import queries
from grantlane.console.grants import LISTED, PastGrant, removed_by, shown
from grantlane.facade import Head, Locked
from grantlane.game.model import Game
from grantlane.grants.queries import BY_SEQ
from grantlane.inventory.naming import names_of
from grantlane.offload import offload
from grantlane.support.compare import Comparison, compare
from grantlane.wallet import ledger
from grantlane.wallet.rules import totals

_DIFFERENCES = 1000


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
    """`ver` is the save's before the write. `offered` grants become pending, and `closed` ones stop being so.

    `offered` and `killed` each stop at 20, and have a count of all. `save` is null except for a rollback.
    """

    ver: int
    balances: list[Balance]
    offered: list[PastGrant]
    offered_count: int
    closed_count: int
    killed: list[str]
    killed_count: int
    names: dict[str, str]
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
    opened, killed = sorted(new.pending - old.pending), sorted(old.live - new.live)
    offered = [
        shown(row, "pending") for row in await tx.db.fetch(BY_SEQ, tx.account, tx.realm, opened[:LISTED])
    ]
    return Effects(
        ver=old.ver,
        balances=balances,
        offered=offered,
        offered_count=len(opened),
        closed_count=len(old.pending - new.pending),
        killed=killed[:LISTED],
        killed_count=len(killed),
        names=await names_of(tx, [*killed[:LISTED], *removed_by(offered)]),
    )


async def of_save(game: Game, old: State, new: State) -> Comparison | None:
    """Slow for a large save, so it is for when the locks are free again."""
    before, after = old.text, new.text
    if before is None or after is None:
        return None
    return await offload(len(before) + len(after), lambda: compare(game, before, after, _DIFFERENCES))
