"""Leaderboards and tiles. Times are RFC 3339, on the server's clock."""

import asyncio
from collections.abc import Iterable
from typing import Literal

from grantlane_client import _routes as routes
from grantlane_client._economy import Enqueue
from grantlane_client._rules.keys import new_key
from grantlane_client._session import Session
from grantlane_client._shapes import Board, BoardPage, Deal, OwnTiles, Scored, Standing, TilePage


class Boards:
    """`period` is "current", "previous", or any day of the period, such as "2027-01-31"."""

    def __init__(self, session: Session, write: Enqueue) -> None:
        self._session, self._write = session, write

    async def list(self) -> dict[str, Board]:
        return (await self._session.call(routes.list_boards()))["boards"]

    async def page(
        self, board: str, *, period: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> BoardPage:
        return await self._session.call(routes.read_board(board, period=period, limit=limit, cursor=cursor))

    async def me(self, board: str, *, period: str | None = None) -> Standing:
        return await self._session.call(routes.read_rank(board, period=period))

    async def around(self, board: str, *, period: str | None = None, limit: int | None = None) -> Standing:
        return await self._session.call(routes.read_around(board, period=period, limit=limit))

    def submit(self, board: str, score: float | str) -> asyncio.Future[Scored]:
        return self._write(
            routes.submit_score(board, {"score": score, "request_id": new_key()}),
            lambda answer: Scored(period=answer["period"], score=answer["score"]),
        )


class Tiles:
    def __init__(self, session: Session, write: Enqueue) -> None:
        self._session, self._write = session, write

    async def page(
        self, *, order: Literal["heat", "tile"] = "heat", limit: int | None = None, cursor: str | None = None
    ) -> TilePage:
        return await self._session.call(routes.list_tiles(order=order, limit=limit, cursor=cursor))

    async def mine(self, *, after: int | None = None) -> OwnTiles:
        """`after` is the `id` of the last loss that the player has been told of."""
        return await self._session.call(routes.own_tiles(after=after))

    def reserve(self, tiles: Iterable[int]) -> asyncio.Future[Deal]:
        """No tiles ends a reservation early."""
        return self._write(routes.reserve_tiles({"tiles": [*tiles], "request_id": new_key()}), _deal)

    def take(self, tiles: Iterable[int], max_price: int) -> asyncio.Future[Deal]:
        return self._write(
            routes.take_tiles({"tiles": [*tiles], "max_price": max_price, "request_id": new_key()}), _deal
        )

    def heat(self, tile: int, amount: int) -> asyncio.Future[Deal]:
        return self._write(routes.heat_tile({"tile": tile, "amount": amount, "request_id": new_key()}), _deal)


def _deal(answer: Deal) -> Deal:
    return Deal(tiles=answer["tiles"], price=answer["price"])
