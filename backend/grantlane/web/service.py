"""One request, from its headers to its answer."""

import logging
import traceback
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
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
from grantlane.offload import Effort, effort, offload
from grantlane.recent import Recent
from grantlane.settings import Settings
from grantlane.turns import Turns
from grantlane.web import addresses, audit, flights, ops_keys
from grantlane.web.answers import COMPRESS_BYTES, Answer, problem, success
from grantlane.web.bodies import Body, decode
from grantlane.web.door import Door
from grantlane.web.flights import ENVELOPE_BYTES, Flight, Flights
from grantlane.web.gate import BURST_SECONDS, Gate, read_query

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
        self._flights = Flights(game.limits, BURST_SECONDS * game.limits.requests_per_second)
        self._heavy = Turns(1)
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
                query = _parse_query(scope["query_string"])
                await self._gate.admit(call, door, scope, headers, query)
                self._watcher.before(call, door)
                with self._flight(call, door) as flight:
                    if door.who == "player":
                        flight.check_requests()
                    answer = success(await self._handle(door, call, scope, headers, query, body, flight))
            except Refusal as refusal:
                if door.who == "player" and refusal.code not in ("unauthorized", "unavailable"):
                    call.flag(refusal.code, f"{door.name}: {refusal.detail}")
                answer = problem(refusal)
            except Exception as error:
                answer = problem(bug(door.name, error))
            await self._store_flags(call)
            if len(answer.body) >= COMPRESS_BYTES:
                call.db.release()
                answer = await self._fitted(answer, call, headers.get(b"accept-encoding", b""))
            await self._watcher.after(call, door, answer, perf_counter() - started)
        finally:
            call.db.release()
        if answer.status != 200:
            await body.drain()
        return answer

    def _flight(self, call: Call, door: Door) -> Flight:
        """From here on, the request waits behind its caller's others for connections and threads."""
        owner: Hashable
        if door.who == "player":
            owner = call.account.int
        else:
            owner = (call.actor, call.account.int) if door.is_ops else addresses.limited_as(call.address)
        call.db.release()  # the gate's; a slow upload must not hold a connection
        call.db.owner = owner
        effort.set(Effort(self._heavy, owner))
        return Flight(self._flights, owner)

    async def _fitted(self, answer: Answer, call: Call, accepted: bytes) -> Answer:
        try:
            await answer.compress(accepted)
            if len(answer.body) > flights.SMALL_BYTES:
                flights.check_answer(self._flights, call.db.owner, len(answer.body))
                answer.flight = Flight(self._flights, call.db.owner)
        except Refusal as refusal:
            return problem(refusal)
        return answer

    async def _handle(
        self,
        door: Door,
        call: Call,
        scope: HTTPScope,
        headers: dict[bytes, bytes],
        query: dict[str, str],
        body: Body,
        flight: Flight,
    ) -> object:
        arguments: dict[str, Any] = {}
        for name, shape in door.parameters.items():
            if name == "query":
                arguments[name] = read_query(query, shape)
            elif name in ("body", "upload"):
                limit = self.game.limits.save_bytes if name == "upload" else ENVELOPE_BYTES
                most = limit + ENVELOPE_BYTES if name == "upload" else limit
                content = await body.read(flight, headers.get(b"content-encoding", b"").lower(), most, limit)
                arguments[name] = (
                    content
                    if name == "upload"
                    else await offload(len(content), partial(decode, content, shape))
                )
                call.now = self._clock()
                call.check_access()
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
