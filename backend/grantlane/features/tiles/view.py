"""Tiles as players see them. Heat is worked out for the moment of asking, so decay writes nothing."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from grantlane.base.db.query import Query
from grantlane.base.errors import Refusal
from grantlane.clock import SKEW, is_ahead
from grantlane.core import names
from grantlane.core.names import Player
from grantlane.features.tiles import queries, rules
from grantlane.features.tiles.rules import Row
from grantlane.features.tiles.section import MOST_TILES, Tiles
from grantlane.platform.call import Call
from grantlane.platform.web import cursors

TileId = Annotated[int, Meta(ge=1, le=MOST_TILES)]


class _Place(NamedTuple):
    key: float | None
    tile: Annotated[int, Meta(ge=0, le=MOST_TILES)]


class Paged(Struct):
    order: Literal["heat", "tile"] = "heat"
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    cursor: cursors.Cursor | None = None


class Tile(Struct):
    """`holder` is null if nobody holds it, or a banned player does. `price` is what taking it costs now."""

    tile: int
    holder: Player | None
    heat: float
    price: int
    frozen: bool
    reserved_until: datetime | None


class TilePage(Struct):
    count: int
    currency: str
    tiles: list[Tile]
    next: str | None


class Loss(Struct):
    id: int
    tile: int
    to: Player | None
    price: int
    at: datetime


class OwnTiles(Struct):
    """`lost` is oldest first. Ask with the last `id` as `after` to hear of each loss once."""

    held: list[Tile]
    reserved: list[Tile]
    lost: list[Loss]


def rules_of(call: Call) -> Tiles:
    if (tiles := call.game.get(Tiles)) is None:
        raise Refusal("not_found", "the game has no [tiles]")
    return tiles


async def load(call: Call, wanted: Sequence[int]) -> list[Row]:
    count = rules_of(call).count
    if beyond := [tile for tile in wanted if tile > count]:
        raise Refusal("not_found", f"there is no tile {beyond[0]}; the last is {count}", field="tile")
    found = {row.tile: row for row in await _rows(call, queries.BY_ID, wanted)} if wanted else {}
    return [found.get(tile) or Row(tile) for tile in wanted]


async def _rows(call: Call, query: Query, *arguments: object) -> list[Row]:
    """Heat that is dated in the future would not decay, so the first request to meet any dates it all anew."""
    rows = [Row(*row) for row in await call.db.fetch(query, *arguments)]
    if not any(is_ahead(row.heated_at, call.now) for row in rows):
        return rows
    # If the database's clock agrees with the tile, it is this server's that is wrong.
    latest = max(call.now, await call.db.value(queries.CLOCK)) + SKEW
    if not any(row.heated_at > latest for row in rows):
        return rows
    async with call.db.transaction():
        await call.db.fetch(queries.LOCK)
        await call.db.run(queries.REDATE, call.now, latest)
    return [Row(*row) for row in await call.db.fetch(query, *arguments)]


async def page(call: Call, query: Paged) -> TilePage:
    """By heat, the held tiles come first, and then the others by number."""
    board, wanted = rules_of(call), query.limit + 1
    key, after = (math.inf, 0) if query.cursor is None else cursors.read(query.cursor, _Place)
    rows = []
    if query.order == "tile":
        rest = list(range(after + 1, min(after + wanted, board.count) + 1))
    else:
        if key is not None:
            rows = await _rows(call, queries.HOTTEST, key, after, board.count, wanted)
        start = after if key is None else 0
        rest = [row[0] for row in await call.db.fetch(queries.UNHELD, start, board.count, wanted - len(rows))]
    rows += await load(call, rest)
    last = rows[query.limit - 1] if len(rows) == wanted else None
    following = cursors.write((last.key, last.tile)) if last else None
    return TilePage(board.count, board.currency, await shown(call, rows[: query.limit]), following)


async def one(call: Call, tile: int) -> TilePage:
    board = rules_of(call)
    return TilePage(board.count, board.currency, await shown(call, await load(call, [tile])), None)


async def own(call: Call, after: int) -> OwnTiles:
    rows = await _rows(call, queries.OF_ACCOUNT, call.account, rules_of(call).count)
    losses = await call.db.fetch(queries.LOSSES, call.account, after)
    takers = await names.players(call, [loss["taker"] for loss in losses])
    tiles = list(zip(rows, await shown(call, rows), strict=True))
    return OwnTiles(
        [tile for row, tile in tiles if row.holder == call.account],
        [tile for row, tile in tiles if row.holder != call.account and tile.reserved_until],
        [Loss(number, tile, takers.get(taker), price, at) for number, tile, taker, price, at in losses],
    )


async def shown(call: Call, rows: Sequence[Row]) -> list[Tile]:
    board, clock = rules_of(call), await call.db.value(queries.CLOCK)
    holders = await names.players(call, [row.holder for row in rows])
    return [
        Tile(
            row.tile,
            holders.get(row.holder),
            float(row.heat(call.now)),
            rules.price(board, row, call.now),
            row.frozen,
            row.lease(clock),
        )
        for row in rows
    ]
