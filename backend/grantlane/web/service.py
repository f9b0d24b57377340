"""One request, from its headers to its answer."""

import logging
import traceback
from collections.abc import Awaitable, Callable
from hashlib import sha256
from time import perf_counter
from typing import Any, Protocol
from urllib.parse import parse_qsl

from litestar.types import HTTPScope, Receive

from grantlane.call import Call
from grantlane.clock import Clock
from grantlane.db.pool import Pool
from grantlane.db.session import Session
from grantlane.errors import Refusal
from grantlane.game.model import Game
from grantlane.recent import Recent
from grantlane.settings import Settings
from grantlane.web import audit, ops_keys
from grantlane.web.answers import Answer, problem, success
from grantlane.web.bodies import ENVELOPE_BYTES, Body, decode
from grantlane.web.door import Door
from grantlane.web.gate import Gate, read_query

log = logging.getLogger("grantlane")


class Watcher(Protocol):
    """Sees every request to a door."""

    def before(self, call: Call, door: Door) -> None:
        """Once the caller is known. It may refuse."""

    async def after(self, call: Call, door: Door, answer: Answer, seconds: float) -> None:
        """Whatever came of the request, and outside its transaction."""


class Service:
    def __init__(
        self,
        game: Game,
        settings: Settings,
        clock: Clock,
        store_flags: Callable[[Call], Awaitable[None]],
        watcher: Watcher,
    ) -> None:
        self.game = game
        self.pool = Pool(settings)
        self._secret = sha256(settings.secret.encode()).digest()
        self._settings = settings
        self._worker: dict[type, Any] = {}
        self._clock = clock
        self._recent = Recent(settings.cache_mb * 1_000_000)
        self._gate = Gate(game.limits)
        self._store_flags = store_flags
        self._watcher = watcher

    def call(self) -> Call:
        return Call(
            self.game,
            self._secret,
            self._settings,
            Session(self.pool),
            self._recent,
            self._worker,
            self._clock(),
        )

    async def serve(self, door: Door, scope: HTTPScope, receive: Receive) -> Answer:
        started = perf_counter()
        call = self.call()
        headers = dict(scope["headers"])
        body = Body(receive, headers)
        try:
            try:
                answer = success(await self._handle(door, call, scope, headers, body))
            except Refusal as refusal:
                if door.who == "player" and refusal.code not in ("unauthorized", "unavailable"):
                    call.flag(refusal.code, f"{door.name}: {refusal.detail}")
                answer = problem(refusal)
            except Exception as error:
                answer = problem(bug(door.name, error))
            await self._store_flags(call)
            await self._watcher.after(call, door, answer, perf_counter() - started)
        finally:
            call.db.release()
        if answer.status != 200:
            await body.drain()
        await answer.compress(headers.get(b"accept-encoding", b""))
        return answer

    async def _handle(
        self, door: Door, call: Call, scope: HTTPScope, headers: dict[bytes, bytes], body: Body
    ) -> object:
        query = _parse_query(scope["query_string"])
        await self._gate.admit(call, door, scope, headers, query)
        self._watcher.before(call, door)
        arguments: dict[str, Any] = {}
        for name, shape in door.parameters.items():
            if name == "query":
                arguments[name] = read_query(query, shape)
            elif name in ("body", "upload"):
                call.db.release()  # a slow upload must not hold a connection
                limit = self.game.limits.save_bytes if name == "upload" else ENVELOPE_BYTES
                most = limit + ENVELOPE_BYTES if name == "upload" else limit
                content = await body.read(headers.get(b"content-encoding", b"").lower(), most, limit)
                arguments[name] = content if name == "upload" else decode(content, shape)
                call.now = self._clock()
            else:
                arguments[name] = scope["path_params"][name]
        if door.is_ops and door.writes:
            return await _audited(door, call, arguments)
        return await door.handler(call, **arguments)


async def _audited(door: Door, call: Call, arguments: dict[str, Any]) -> object:
    """The handler's own transactions join this one, so a write and its audit row land together or not at all."""
    async with call.db.transaction():
        await ops_keys.hold(call)
        result = await door.handler(call, **arguments)
        if not getattr(result, "replayed", False):
            await audit.record(call, door, arguments)
        return result


def _parse_query(raw: bytes) -> dict[str, str]:
    try:
        return dict(parse_qsl(raw.decode(), keep_blank_values=True, errors="strict")) if raw else {}
    except UnicodeDecodeError:
        raise Refusal("bad_request", "the query string is not UTF-8") from None


def bug(where: str, error: Exception) -> Refusal:
    """Logs where it happened, but not the message, which can quote a statement's arguments."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s failed with %s\n%s", where, type(error).__name__, stack)
    return Refusal("internal", "the server failed; the cause is in its log")
