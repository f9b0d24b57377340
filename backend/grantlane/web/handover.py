"""Heavy requests go to a process of their own, since a thread would share the interpreter's lock with everyone.

That process, the heavy worker, holds one end of a socket. For each request it is sent a new socket through it, which
then carries two messages: the request and its outcome. A message is two sizes, a head and a body.
"""

import asyncio
import logging
import socket
import struct
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from datetime import datetime
from io import BytesIO
from typing import Any, TypeVar

from msgspec import Struct, msgpack

from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.web.answers import Answer
from grantlane.web.flights import SMALL_BYTES
from grantlane.web.limits import Buckets

log = logging.getLogger("grantlane")

T = TypeVar("T")

# A body that is larger, once inflated, is handed over.
LARGE_BYTES = 1_000_000
# So is a request of an account that has more than this many under way.
_MOST_AT_ONCE = 4
# And any of an account whose dear requests have taken over a hundredth of the time, beyond a first allowance.
_DEAR_SECONDS = 0.004
_MS_A_SECOND, _ALLOWANCE_MS = 10, 20
_LONGEST_SECONDS = 600

_SIZES = struct.Struct("!IQ")
_READ_BYTES = 256_000
# What a door reads of an ASGI scope.
_SCOPE = ("headers", "query_string", "client", "path_params")


class Request(Struct):
    door: str
    scope: dict[str, Any]
    now: datetime


class Outcome(Struct):
    """The answer but for its body, and what it cost."""

    status: int
    media_type: str
    headers: dict[str, str]
    written: list[tuple[str, int, int]]
    trips: int
    flags: dict[str, str]
    seconds: float


class _Relayed(Answer):
    """A large answer stays in the heavy worker, and is read only as fast as the client takes it."""

    def __init__(self, outcome: Outcome, line: socket.socket, size: int) -> None:
        super().__init__(outcome.status, outcome.media_type, b"", outcome.headers)
        self._line, self._size = line, size

    @property
    def size(self) -> int:
        return self._size

    async def slice(self, start: int, end: int) -> bytes:
        return await _read(self._line, end - start)

    def close(self) -> None:
        self._line.close()


class Handover:
    """A worker's end."""

    def __init__(self, control: socket.socket) -> None:
        control.setblocking(False)
        self._control = control
        self._dear = Buckets(_MS_A_SECOND, _ALLOWANCE_MS)
        self.is_open = True

    def is_dear(self, call: Call, under_way: int) -> bool:
        return under_way > _MOST_AT_ONCE or self._dear.wait(call.account.int, call.now.timestamp()) > 0

    def note(self, call: Call, seconds: float) -> None:
        if seconds >= _DEAR_SECONDS:
            self._dear.spend(call.account.int, call.now.timestamp(), 1000 * seconds, _LONGEST_SECONDS)

    async def ask(self, call: Call, door: str, scope: Any, sent: Sequence[bytes]) -> tuple[Answer, Outcome]:
        """`sent` is the body as it came. Raises `unavailable`, and the request may then have been carried out."""
        request = Request(door, {name: scope.get(name) for name in _SCOPE}, call.now)
        try:
            with ExitStack() as stack:
                line = stack.enter_context(self._connect())
                await _send(line, request, sent)
                outcome, size = await _read_head(line, Outcome)
                if size > SMALL_BYTES:
                    stack.pop_all()
                    return _Relayed(outcome, line, size), outcome
                body = await _read(line, size)
        except OSError:
            raise Refusal(
                "unavailable", "the server could not finish a large request; send it again", retry_after=1
            ) from None
        return Answer(outcome.status, outcome.media_type, body, outcome.headers), outcome

    def _connect(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        try:
            with theirs:
                socket.send_fds(self._control, [b"."], [theirs.fileno()])
        except OSError as error:
            ours.close()
            if isinstance(error, ConnectionError) and self.is_open:
                self.is_open = False
                log.error("The heavy worker has ended, so this worker now serves large requests itself")
            raise
        ours.setblocking(False)
        return ours


async def take_requests(
    control: socket.socket, serve: Callable[[Request, bytes], Awaitable[tuple[Outcome, bytes]]]
) -> None:
    """The heavy worker's end. It returns as soon as the worker has gone."""

    async def answer(line: socket.socket) -> None:
        with line:
            line.setblocking(False)
            try:
                request, size = await _read_head(line, Request)
                outcome, body = await serve(request, await _read(line, size))
                await _send(line, outcome, [body])
            except ConnectionError:
                pass  # nobody waits for it any more

    def take() -> None:
        try:
            sign, descriptors, _, _ = socket.recv_fds(control, 1, 1)
        except ConnectionError:
            sign, descriptors = b"", []
        if not sign:
            gone.set()
        for each in descriptors:
            tasks.add(task := asyncio.create_task(answer(socket.socket(fileno=each))))
            task.add_done_callback(tasks.discard)

    gone = asyncio.Event()
    tasks: set[asyncio.Task[None]] = set()
    asyncio.get_running_loop().add_reader(control, take)
    await gone.wait()


async def _send(line: socket.socket, head: Struct, body: Sequence[bytes]) -> None:
    text = msgpack.encode(head)
    for piece in (_SIZES.pack(len(text), sum(map(len, body))) + text, *filter(None, body)):
        await asyncio.get_running_loop().sock_sendall(line, piece)


async def _read_head(line: socket.socket, shape: type[T]) -> tuple[T, int]:
    """With the size of the body that follows."""
    head, body = _SIZES.unpack(await _read(line, _SIZES.size))
    return msgpack.decode(await _read(line, head), type=shape), body


async def _read(line: socket.socket, size: int) -> bytes:
    found = BytesIO()
    while left := size - found.tell():
        if not found.write(await asyncio.get_running_loop().sock_recv(line, min(left, _READ_BYTES))):
            raise ConnectionResetError
    return found.getvalue()
