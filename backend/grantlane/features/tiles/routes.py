from collections.abc import Awaitable, Callable
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from grantlane.base.errors import Code, Error
from grantlane.config.model import MAX_INTEGER
from grantlane.core import facade
from grantlane.core.facade import Locked, keys
from grantlane.core.save.conflicts import showing_current
from grantlane.core.save.fence import holding
from grantlane.features.tiles import market, view
from grantlane.features.tiles.errors import TILE_UNAVAILABLE
from grantlane.features.tiles.market import Deal
from grantlane.features.tiles.view import OwnTiles, Paged, TileId, TilePage
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Count, Keyed

_REFUSALS: tuple[Code | Error, ...] = (
    "not_found",
    "stale_epoch",
    "key_reused",
    TILE_UNAVAILABLE,
    "insufficient_funds",
)


class Reservation(Keyed):
    """No tiles ends a reservation early."""

    tiles: Annotated[list[TileId], Meta(max_length=20)]


class Taking(Keyed):
    """`max_price` is the most that the buyer will pay for all of them."""

    tiles: Annotated[list[TileId], Meta(min_length=1, max_length=20)]
    max_price: Count


class Heating(Keyed):
    tile: TileId
    amount: Annotated[int, Meta(ge=1, le=MAX_INTEGER)]


class Freezing(Struct, forbid_unknown_fields=True):
    tile: TileId
    frozen: bool = True


class WhichTiles(Paged):
    """With `tile`, the page is that one alone."""

    tile: TileId | None = None


class LostAfter(Struct):
    after: Count = 0


@door("GET", "/api/tiles", refusals=("not_found",))
async def list_tiles(call: Call, query: Paged) -> TilePage:
    """A page of the tiles, hottest first."""
    return await view.page(call, query)


@door("GET", "/api/tiles/mine", refusals=("not_found",))
async def own_tiles(call: Call, query: LostAfter) -> OwnTiles:
    """The tiles that the player holds, has reserved, and has lost."""
    return await view.own(call, query.after)


@door("POST", "/api/tiles/reserve", refusals=_REFUSALS)
async def reserve_tiles(call: Call, body: Reservation) -> Deal:
    """Keep others off these tiles, all or none, for the length of a lease. It costs nothing."""
    return await _once(call, body, ("reserve", body.tiles), lambda tx, _: market.reserve(tx, body.tiles))


@door("POST", "/api/tiles/take", refusals=(*_REFUSALS, "price_rose"))
async def take_tiles(call: Call, body: Taking) -> Deal:
    """Buy these tiles, all or none, reserved or not. Each one's heat becomes what was paid for it."""
    content = ("take", body.tiles, body.max_price)
    return await _once(call, body, content, lambda tx, gid: market.take(tx, body.tiles, body.max_price, gid))


@door("POST", "/api/tiles/heat", refusals=_REFUSALS)
async def heat_tile(call: Call, body: Heating) -> Deal:
    """Pay to add as much heat to a tile that the player holds."""
    content = ("heat", body.tile, body.amount)
    return await _once(call, body, content, lambda tx, gid: market.heat(tx, body.tile, body.amount, gid))


@door("GET", "/api/ops/tiles", "ops_all", refusals=("not_found",))
async def list_tiles_for_ops(call: Call, query: WhichTiles) -> TilePage:
    """A page of the tiles, as players see it."""
    return await (view.one(call, query.tile) if query.tile else view.page(call, query))


@door("POST", "/api/ops/tiles/freeze", "ops_all", refusals=("not_found",))
async def freeze_tile(call: Call, body: Freezing) -> Deal:
    """Stop a tile from being reserved, taken or heated, or allow that again. Its heat goes on decaying."""
    return await market.freeze(call, body.tile, frozen=body.frozen)


async def _once(
    call: Call, body: Keyed, content: tuple[object, ...], work: Callable[[Locked, str], Awaitable[Deal]]
) -> Deal:
    digest = keys.digest_of(*content)
    async with showing_current(call), facade.locked(call) as tx:
        if first := await keys.first_answer(tx, market.SOURCE, body.request_id, digest, Deal):
            return replace(first, replayed=True)
        await holding(tx, body.epoch)
        deal = await work(tx, f"{market.SOURCE}:{body.request_id}")
        await keys.remember(tx, market.SOURCE, body.request_id, digest, deal)
        return deal


DOORS = [list_tiles, own_tiles, reserve_tiles, take_tiles, heat_tile, list_tiles_for_ops, freeze_tile]
