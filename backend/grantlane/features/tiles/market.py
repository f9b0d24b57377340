"""Reserve, take, heat and freeze. Each holds the account's lock and then the board's, and is all or none."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import astuple

from grantlane.base.errors import Refusal
from grantlane.core.facade import Locked
from grantlane.core.wallet import ledger
from grantlane.core.wallet.rules import movements
from grantlane.features.tiles import queries, rules, view
from grantlane.features.tiles.errors import TILE_UNAVAILABLE
from grantlane.features.tiles.rules import Obstacle, Row
from grantlane.features.tiles.view import Tile
from grantlane.platform.call import Call

SOURCE = "tiles"
_WORDS = {
    "frozen": "frozen",
    "reserved": "reserved",
    "yours": "already yours",
    "not_yours": "not yours",
    "too_soon": "resting after two reservations",
}


class Deal(Struct):
    """The tiles as they now are. `price` is what was paid or, for a reservation, the most that it will cost."""

    tiles: list[Tile]
    price: int
    replayed: bool = False


async def reserve(tx: Locked, wanted: Sequence[int]) -> Deal:
    """It ends the account's earlier reservation."""
    board = view.rules_of(tx)
    rows, clock = await _hold(tx, wanted)
    me = tx.account
    _refuse((rules.obstacle(row, me, clock) or rules.too_soon(board, row, clock) for row in rows), clock)
    total = sum(rules.price(board, row, tx.now) for row in rows)
    # Only one who could pay may keep others waiting.
    movements(tx.game, tx.realm, await ledger.balances(tx), {board.currency: -total})
    await tx.db.run(queries.RELEASE, me, clock)
    for row in rows:
        rules.reserve(board, row, me, clock)
    return await _store(tx, rows, total)


async def take(tx: Locked, wanted: Sequence[int], most: int, gid: str) -> Deal:
    board = view.rules_of(tx)
    rows, clock = await _hold(tx, wanted)
    _refuse((rules.obstacle(row, tx.account, clock) for row in rows), clock)
    prices = [rules.price(board, row, tx.now) for row in rows]
    if (total := sum(prices)) > most:
        raise Refusal("price_rose", f"that costs {total} {board.currency} now", price=total)
    await ledger.charge(tx, {board.currency: total}, SOURCE, gid)
    for row, price in zip(rows, prices, strict=True):
        if row.holder:
            loss = (row.tile, tx.account, price, tx.now, int(tx.now.timestamp() * 1000))
            await tx.db.run(queries.ADD_LOSS, row.holder, *loss)
            await tx.db.run(queries.TRIM_LOSSES, row.holder)
        # Heat that was inherited would compound with every taking, until nobody could pay.
        row.holder, row.key, row.lessee, row.leased_until = tx.account, None, None, None
        row.add_heat(board, price, tx.now)
    return await _store(tx, rows, total)


async def heat(tx: Locked, tile: int, amount: int, gid: str) -> Deal:
    board = view.rules_of(tx)
    [row], clock = await _hold(tx, [tile])
    _refuse([rules.obstacle(row, tx.account, clock, to_heat=True)], clock)
    await ledger.charge(tx, {board.currency: amount}, SOURCE, gid)
    row.add_heat(board, amount, tx.now)
    return await _store(tx, [row], amount)


async def freeze(call: Call, tile: int, *, frozen: bool) -> Deal:
    async with call.db.transaction():
        [row], _ = await _hold(call, [tile])
        row.frozen, row.lessee, row.leased_until = frozen, None, None
        return await _store(call, [row], 0)


async def _hold(call: Call, wanted: Sequence[int]) -> tuple[list[Row], datetime]:
    """The tiles, and the database's clock."""
    await call.db.fetch(queries.LOCK)
    await call.db.run(queries.RESCALE, view.rules_of(call).half_life_days, call.now)
    return await view.load(call, list(dict.fromkeys(wanted))), await call.db.value(queries.CLOCK)


async def _store(call: Call, rows: Sequence[Row], price: int) -> Deal:
    await call.db.run_each(queries.STORE, [astuple(row) for row in rows])
    return Deal(await view.shown(call, rows), price)


def _refuse(found: Iterable[Obstacle | None], clock: datetime) -> None:
    if not (obstacles := [each for each in found if each]):
        return
    ends = [each.retry_at for each in obstacles if each.retry_at]
    wait = math.ceil((max(ends) - clock).total_seconds()) if len(ends) == len(obstacles) else None
    detail = ", ".join(f"tile {each.tile} is {_WORDS[each.why]}" for each in obstacles)
    raise Refusal(TILE_UNAVAILABLE, detail, tiles=obstacles, retry_in=wait)
