"""The real app on loopback, under a host that gives each request its history's time, and can rewind an account."""

import asyncio
import json
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import asyncpg
from granian.constants import Interfaces
from granian.server.embed import Server

from grantlane.app import create_app
from grantlane.game.load import load_game
from grantlane.settings import Settings
from tools import snapshots

_HOST = "127.0.0.1"
_GAME = Path(__file__).parent / "game"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_START_SECONDS = 60

# Histories run side by side, each at its own time.
_now = ContextVar("now", default=datetime(2030, 1, 7, 12, tzinfo=UTC))


class Address(NamedTuple):
    port: int
    ops_key: str


class _Host:
    def __init__(self, app: Any, pool: asyncpg.Pool) -> None:
        self._app = app
        self._pool = pool

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if time := dict(scope.get("headers", ())).get(b"history-time"):
            _now.set(_EPOCH + timedelta(milliseconds=int(time)))
        if scope.get("path") not in ("/host/snapshot", "/host/rewind"):
            await self._app(scope, receive, send)
            return
        body, more = b"", True
        while more:
            message = await receive()
            body, more = body + message["body"], message.get("more_body", False)
        answer = await self._answer(**json.loads(body))
        await send({"type": "http.response.start", "status": 200, "headers": []})
        await send({"type": "http.response.body", "body": json.dumps(answer).encode()})

    async def _answer(self, account: str, rows: list[list[str]] | None = None) -> object:
        if rows is None:
            return [list(row) for row in await self._pool.fetch(snapshots.READ, account)]
        return await self._pool.execute(snapshots.putting_back(account, rows))


@asynccontextmanager
async def hosting(database_url: str) -> AsyncIterator[Address]:
    """The database must be migrated."""
    with socket.socket() as probe:
        probe.bind((_HOST, 0))
        address = Address(probe.getsockname()[1], secrets.token_hex(32))
    settings = Settings(database_url=database_url, secret=secrets.token_hex(32), ops_key=address.ops_key)
    app = create_app(load_game(_GAME), settings, clock=_now.get)
    async with asyncpg.create_pool(database_url, min_size=1, max_size=1) as pool:
        server = Server(
            _Host(app, pool), address=_HOST, port=address.port, interface=Interfaces.ASGI, log_enabled=False
        )
        serving = asyncio.create_task(server.serve())
        try:
            async with asyncio.timeout(_START_SECONDS):
                while not _accepts(address.port):  # noqa: ASYNC110 - the server has no event for this
                    await asyncio.sleep(0.02)
            yield address
        finally:
            server.stop()  # type: ignore[no-untyped-call]
            await serving


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0
