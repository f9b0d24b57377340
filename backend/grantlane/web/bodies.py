"""Request bodies: read and decompressed under a limit, then decoded."""

import asyncio
import zlib
from contextlib import suppress
from typing import TypeVar

import msgspec
import zstandard
from litestar.types import Receive

from grantlane.document.text import Malformed, admit
from grantlane.errors import Refusal
from grantlane.offload import offload

T = TypeVar("T")

# All of a body but the save itself: claims, an ops grant, a login.
ENVELOPE_BYTES = 1_000_000
# A client that is refused in mid-upload often sees a broken pipe instead of the answer. So the rest of its
# body is read and dropped first, up to this much and for this long.
_DRAIN_BYTES = 128_000_000
_DRAIN_SECONDS = 10
# What JSON usually compresses by, to judge whether inflating a body is heavy work.
_USUAL_RATIO = 10
_STEP_BYTES = 1_000_000


class Body:
    __slots__ = ("_more", "_receive", "size")

    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self._more = True
        # As it came over the wire.
        self.size = 0

    async def read(self, encoding: bytes, most: int, too_large: Refusal) -> bytes:
        chunks = []
        while self._more:
            chunks.append(await self._chunk())
            if self.size > most:
                raise too_large
        body = b"".join(chunks)
        if encoding in (b"", b"identity"):
            return body
        # A bomb gives itself away within the first step, and the rest of it is inflated off the loop.
        guess = min(most, max(_USUAL_RATIO * len(body), _STEP_BYTES))
        inflated = await offload(_USUAL_RATIO * len(body), lambda: _inflate(body, encoding, guess))
        if inflated is None and guess < most:
            inflated = await offload(most, lambda: _inflate(body, encoding, most))
        if inflated is None:
            raise too_large
        return inflated

    async def drain(self) -> None:
        with suppress(TimeoutError, Refusal):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while self._more and self.size < _DRAIN_BYTES:
                    await self._chunk()

    async def _chunk(self) -> bytes:
        message = await self._receive()
        if message["type"] != "http.request":
            self._more = False
            raise Refusal("bad_request", "the connection closed before the body was complete")
        self._more = message.get("more_body", False)
        self.size += len(message["body"])
        return message["body"]


def _inflate(body: bytes, encoding: bytes, most: int) -> bytes | None:
    """None when there is more than `most`."""
    name = encoding.decode("latin-1")
    try:
        if name == "zstd":
            # A stream, since `max_output_size` does not bound a frame that declares its own size.
            with zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True) as reader:
                inflated = reader.read(most + 1)
        elif name in ("gzip", "x-gzip", "deflate"):
            stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # either header
            inflated = stream.decompress(body, most + 1)
            if len(inflated) <= most and (not stream.eof or stream.unused_data):
                raise zlib.error("it is cut short, or goes on after its end")
        else:
            raise Refusal("bad_request", f"Content-Encoding must be gzip, deflate or zstd, not {name!a}")
    except (zlib.error, zstandard.ZstdError) as error:
        raise Refusal("bad_request", f"the body is not valid {name}: {error}") from None
    return inflated if len(inflated) <= most else None


def decode(body: bytes, shape: type[T]) -> T:
    """An empty body counts as `{}`."""
    try:
        admit(body)
        return msgspec.json.decode(body or b"{}", type=shape)
    except (msgspec.DecodeError, Malformed) as error:
        raise Refusal("bad_request", str(error)) from None
    except RecursionError:
        raise Refusal("bad_request", "JSON is nested too deep") from None
