"""One request, from its headers to its answer."""

import logging
import traceback
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from hashlib import sha256
from time import perf_counter
from typing import Any, Protocol, cast
from urllib.parse import parse_qsl

from litestar.types import HTTPScope, Receive, ReceiveMessage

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
from grantlane.web.bodies import Body, decode, too_large, unpack
from grantlane.web.door import Door
from grantlane.web.flights import ENVELOPE_BYTES, Flight, Flights
from grantlane.web.gate import BURST_SECONDS, Gate, read_query
from grantlane.web.handover import LARGE_BYTES, Handover, Outcome, Request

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
        handover: Handover | None = None,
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
        self._handover = handover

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
        started, call = perf_counter(), self.call()
        headers = dict(scope["headers"])
        body = Body(call, receive, headers)
        try:
            answer = await self._answer(door, call, scope, headers, body)
            if answer.size > flights.SMALL_BYTES:
                answer = self._under_way(answer, call)
            if self._handover and (work := effort.get()):
                self._handover.note(call, work.seconds)
            await self._watcher.after(call, door, answer, perf_counter() - started)
        finally:
            call.db.release()
        if answer.status != 200:
            await body.drain()
        return answer

    async def serve_handed(self, door: Door, request: Request, sent: bytes) -> tuple[Outcome, bytes]:
        """In the heavy worker. The worker that handed the request over charges and logs it."""

        async def receive() -> ReceiveMessage:
            return {"type": "http.request", "body": sent, "more_body": False}

        call, scope = self.call(), cast("HTTPScope", request.scope)
        call.now, headers = request.now, dict(scope["headers"])
        try:
            answer = await self._answer(
                door, call, scope, headers, Body(call, receive, headers), is_handed=True
            )
        finally:
            call.db.release()
        seconds = work.seconds if (work := effort.get()) else 0
        db = call.db
        head = Outcome(
            answer.status, answer.media_type, answer.headers, db.written, db.trips, call.flags, seconds
        )
        return head, answer.body

    async def _answer(
        self,
        door: Door,
        call: Call,
        scope: HTTPScope,
        headers: dict[bytes, bytes],
        body: Body,
        *,
        is_handed: bool = False,
    ) -> Answer:
        try:
            query = _parse_query(scope["query_string"])
            await self._gate.admit(call, door, scope, headers, query)
            self._watcher.before(call, door)
            with self._flight(call, door) as flight:
                if door.who == "player":
                    flight.check_requests()
                arguments = _read_address(door, scope, query)
                sent, content = await self._read_body(door, call, headers, body, flight)
                if sent and not is_handed:
                    call.now = self._clock()
                    call.check_access()
                if content is None:
                    return await self._hand_over(door, call, scope, sent)
                del sent
                answer = success(await _handle(door, call, arguments, content))
        except Refusal as refusal:
            if door.who == "player" and refusal.code not in ("unauthorized", "unavailable"):
                call.flag(refusal.code, f"{door.name}: {refusal.detail}")
            answer = problem(refusal)
        except Exception as error:
            answer = problem(bug(door.name, error))
        await self._store_flags(call)
        if len(answer.body) >= COMPRESS_BYTES:
            call.db.release()
            try:
                await answer.compress(headers.get(b"accept-encoding", b""))
            except Refusal as refusal:
                return problem(refusal)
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

    async def _read_body(
        self, door: Door, call: Call, headers: dict[bytes, bytes], body: Body, flight: Flight
    ) -> tuple[list[bytes], bytes | None]:
        """As it was sent, and unpacked. The second is None if the request is for the heavy worker."""
        is_upload, handover = "upload" in door.parameters, self._handover
        limit = self.game.limits.save_bytes if is_upload else ENVELOPE_BYTES
        most = limit + ENVELOPE_BYTES if is_upload else limit
        sent = await body.receive(flight, most, limit) if is_upload or "body" in door.parameters else []
        ours = most
        # A logout must reach this worker's own revocations at once.
        if handover and handover.is_open and door.who == "player" and not door.vital:
            if handover.is_dear(call, flight.requests):
                return sent, None
            ours = min(most, LARGE_BYTES)
        if not sent:
            return sent, b""
        content = await unpack(flight, sent, headers.get(b"content-encoding", b"").lower(), ours)
        if content is None and ours == most:
            raise too_large(limit)
        return sent, content

    async def _hand_over(self, door: Door, call: Call, scope: HTTPScope, sent: list[bytes]) -> Answer:
        work = effort.get()
        assert self._handover and work
        answer, outcome = await self._handover.ask(call, door.name, scope, sent)
        call.db.written += outcome.written
        call.db.trips += outcome.trips
        call.flags |= outcome.flags
        work.seconds += outcome.seconds
        return answer

    def _under_way(self, answer: Answer, call: Call) -> Answer:
        """A large answer counts against its owner's bytes until the client has taken it."""
        try:
            flights.check_answer(self._flights, call.db.owner, answer.size)
        except Refusal as refusal:
            answer.close()
            return problem(refusal)
        answer.flight = Flight(self._flights, call.db.owner)
        return answer


def _read_address(door: Door, scope: HTTPScope, query: dict[str, str]) -> dict[str, Any]:
    """The handler's arguments that are in the path and the query string."""
    return {
        name: read_query(query, shape) if name == "query" else scope["path_params"][name]
        for name, shape in door.parameters.items()
        if name not in ("body", "upload")
    }


async def _handle(door: Door, call: Call, arguments: dict[str, Any], content: bytes) -> object:
    if "upload" in door.parameters:
        arguments["upload"] = content
    elif shape := door.parameters.get("body"):
        arguments["body"] = await offload(len(content), partial(decode, content, shape))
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
