"""Request bodies: read and decompressed under a limit, then decoded."""

import asyncio
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

import msgspec
import zstandard

from grantlane.base.document import typed
from grantlane.base.document.text import Malformed, admit
from grantlane.base.errors import Refusal
from grantlane.base.offload import offload
from grantlane.platform.call import Call
from grantlane.platform.web import addresses
from grantlane.platform.web.deadlines import Transfer
from grantlane.platform.web.faults import invalid
from grantlane.platform.web.flights import SMALL_BYTES, Flight
from grantlane.platform.web.pace import Pace

if TYPE_CHECKING:
    from litestar.types import Receive, ReceiveMessage


T = TypeVar("T")

# A client that is refused in mid-upload often sees a broken pipe instead of the answer. So the rest of its
# body is read and dropped first, up to this much and for this long.
_DRAIN_BYTES = 128_000_000
_DRAIN_SECONDS = 10
# What JSON usually compresses by, to judge whether inflating a body is heavy work.
_USUAL_RATIO = 10
_STEP_BYTES = 1_000_000


class Body:
    __slots__ = ("_call", "_length", "_more", "_receive", "size")

    def __init__(self, call: Call, receive: "Receive", headers: dict[bytes, bytes]) -> None:
        self._call, self._receive = call, receive
        self._length = None if b"transfer-encoding" in headers else headers.get(b"content-length")
        self._more = True
        # As it came over the wire.
        self.size = 0

    async def receive(self, flight: Flight, most: int, limit: int) -> list[bytes]:
        """As it came over the wire. Past `most` bytes it refuses, and names `limit`."""
        if self._declared > most:
            raise too_large(limit)
        chunks, transfer = [], Transfer(flight.owner)
        while self._more:
            try:
                chunks.append(self._take(await flight.deadlines.within(self._receive(), transfer)))
            except TimeoutError:
                self._more = False
                # No 408, since the SDKs send a request again only after a 5xx.
                raise Refusal(
                    "unavailable", "the body came too slowly; send it again", retry_after=1
                ) from None
            if self.size > most:
                raise too_large(limit)
            flight.hold(len(chunks[-1]))
            if self._more:
                # So that one who has been shut out does not go on holding the account's share.
                self._call.check_access()
                transfer.held = self.size
                transfer.moved(len(chunks[-1]))
                await self._keep_pace(chunks[-1])
        return chunks

    async def drain(self) -> None:
        with suppress(TimeoutError, Refusal):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while self._more and self.size < _DRAIN_BYTES:
                    await self._keep_pace(self._take(await self._receive()))

    @property
    def _declared(self) -> int:
        return int(self._length) if self._length and self._length.isdigit() else 0

    async def _keep_pace(self, chunk: bytes) -> None:
        if self._more and max(self.size, self._declared) > SMALL_BYTES:
            call = self._call
            caller = call.actor, call.account.int or addresses.limited_as(call.address)
            await call.kept(Pace).keep(caller, len(chunk))

    def _take(self, message: "ReceiveMessage") -> bytes:
        if message["type"] != "http.request":
            self._more = False
            raise Refusal("bad_request", "the connection closed before the body was complete")
        self.size += len(message["body"])
        # Granian would tell of the end in a message of its own, which costs a trip between its threads.
        self._more = message.get("more_body", False) and b"%d" % self.size != self._length
        return message["body"]


async def unpack(flight: Flight, sent: list[bytes], headers: dict[bytes, bytes], most: int) -> bytes | None:
    """None when there are more than `most` bytes."""
    if sum(map(len, sent)) > most:
        return None
    body, encoding = b"".join(sent), headers.get(b"content-encoding", b"").lower()
    if not sent or encoding in (b"", b"identity"):
        return body
    # A bomb gives itself away within the first step, and the rest of it is inflated off the loop.
    guess = min(most, max(_USUAL_RATIO * len(body), _STEP_BYTES))
    inflated = await _held(flight, _USUAL_RATIO * len(body), lambda: _inflate(body, encoding, guess), most)
    if inflated is None and guess < most:
        inflated = await _held(flight, most, lambda: _inflate(body, encoding, most), most)
    return inflated


async def _held(flight: Flight, size: int, inflate: Callable[[], bytes | None], most: int) -> bytes | None:
    """Room for about `size` bytes is taken first, so that a body for which there is none costs no work."""
    flight.hold(reserved := min(size, most))
    inflated = await offload(size, inflate)
    flight.add(len(inflated or b"") - reserved)
    return inflated


def too_large(limit: int) -> Refusal:
    return Refusal("too_large", f"the body is over the limit of {limit} bytes", limit=limit)


def _inflate(body: bytes, encoding: bytes, most: int) -> bytes | None:
    """None when there is more than `most`."""
    name = encoding.decode("latin-1")
    if name not in ("zstd", "gzip", "x-gzip", "deflate"):
        raise Refusal("bad_request", f"Content-Encoding must be gzip, deflate or zstd, not {name!a}")
    try:
        if name == "zstd" and _zstd_exceeds(body, most):
            return None
        if name == "zstd":
            frame = zstandard.ZstdDecompressor().decompressobj()
            inflated, whole = frame.decompress(body), frame.eof and not frame.unused_data
        else:
            stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # either header
            inflated, whole = stream.decompress(body, most + 1), stream.eof and not stream.unused_data
    except (zlib.error, zstandard.ZstdError) as error:
        raise Refusal("bad_request", f"the body is not valid {name}: {error}") from None
    if len(inflated) > most:
        return None
    if not whole:
        raise Refusal(
            "bad_request", f"the body is not valid {name}: it is cut short, or goes on after its end"
        )
    return inflated


def _zstd_exceeds(body: bytes, most: int) -> bool:
    """A pass of its own: zstandard's reader is bounded but blind to a cut, and its decompressobj the reverse."""
    # A declared size is believed only when it is too much.
    if zstandard.frame_content_size(body) > most:
        return True
    with zstandard.ZstdDecompressor().stream_reader(body) as reader:
        return len(reader.read(most + 1)) > most


def decode(body: bytes, shape: type[T]) -> T:
    """An empty body counts as `{}`."""
    try:
        admit(body)
        return typed.decode(body or b"{}", shape)
    except (msgspec.DecodeError, Malformed) as error:
        raise invalid(error) from None
    except RecursionError:
        raise Refusal("bad_request", "JSON is nested too deep") from None
