"""Leaderboards and tiles. Times are RFC 3339, on the server's clock."""

import asyncio
from collections.abc import Iterable
from typing import Any, Literal, TypedDict, cast
from urllib.parse import quote

from grantlane_client._economy import Write
from grantlane_client._session import Session
from grantlane_client._wire import Player


class Board(TypedDict):
    kind: Literal["best", "latest", "sum", "average", "heat"]
    ascending: bool
    span: Literal["day", "week", "month", "season", "all"]
    period: str
    ends_at: str | None
    client: bool
    prizes: list[int]


class BoardEntry(Player):
    rank: int
    # A string, since it can be past 1e308.
    score: str
    at: str


class _Entries(TypedDict):
    period: str
    ends_at: str | None
    entries: list[BoardEntry]


class BoardPage(_Entries):
    next: str | None


class Standing(_Entries):
    total: int
    me: BoardEntry | None


class Scored(TypedDict):
    period: str
    score: str | None


class Tile(TypedDict):
    tile: int
    holder: Player | None
    heat: float
    price: int
    frozen: bool
    reserved_until: str | None


class TilePage(TypedDict):
    count: int
    currency: str
    tiles: list[Tile]
    next: str | None


class Loss(TypedDict):
    id: int
    tile: int
    to: Player | None
    price: int
    at: str


class OwnTiles(TypedDict):
    held: list[Tile]
    reserved: list[Tile]
    lost: list[Loss]


class Deal(TypedDict):
    tiles: list[Tile]
    price: int


class Boards:
    """`period` is "current", "previous", or any day of the period, such as "2027-01-31"."""

    def __init__(self, session: Session, write: Write) -> None:
        self._session, self._write = session, write

    async def list(self) -> dict[str, Board]:
        return cast(dict[str, Board], (await self._session.get("/api/boards"))["boards"])

    async def page(
        self, board: str, *, period: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> BoardPage:
        return cast(BoardPage, await self._session.get(_at(board), period=period, limit=limit, cursor=cursor))

    async def me(self, board: str, *, period: str | None = None) -> Standing:
        return cast(Standing, await self._session.get(f"{_at(board)}/me", period=period))

    async def around(self, board: str, *, period: str | None = None, limit: int | None = None) -> Standing:
        return cast(Standing, await self._session.get(f"{_at(board)}/around", period=period, limit=limit))

    def submit(self, board: str, score: float | str) -> asyncio.Future[Scored]:
        return self._write(
            _at(board),
            {"score": score},
            lambda answer: Scored(period=answer["period"], score=answer["score"]),
        )


class Tiles:
    def __init__(self, session: Session, write: Write) -> None:
        self._session, self._write = session, write

    async def page(
        self, *, order: Literal["heat", "tile"] = "heat", limit: int | None = None, cursor: str | None = None
    ) -> TilePage:
        return cast(TilePage, await self._session.get("/api/tiles", order=order, limit=limit, cursor=cursor))

    async def mine(self, *, after: int | None = None) -> OwnTiles:
        """`after` is the `id` of the last loss that the player has been told of."""
        return cast(OwnTiles, await self._session.get("/api/tiles/mine", after=after))

    def reserve(self, tiles: Iterable[int]) -> asyncio.Future[Deal]:
        """No tiles ends a reservation early."""
        return self._write("/api/tiles/reserve", {"tiles": [*tiles]}, _deal)

    def take(self, tiles: Iterable[int], max_price: int) -> asyncio.Future[Deal]:
        return self._write("/api/tiles/take", {"tiles": [*tiles], "max_price": max_price}, _deal)

    def heat(self, tile: int, amount: int) -> asyncio.Future[Deal]:
        return self._write("/api/tiles/heat", {"tile": tile, "amount": amount}, _deal)


def _at(board: str) -> str:
    return f"/api/boards/{quote(board, safe='')}"


def _deal(answer: Any) -> Deal:
    return Deal(tiles=answer["tiles"], price=answer["price"])
