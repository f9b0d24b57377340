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
    __slots__ = ("_length", "_more", "_receive", "size")

    def __init__(self, receive: Receive, headers: dict[bytes, bytes]) -> None:
        self._receive = receive
        self._length = None if b"transfer-encoding" in headers else headers.get(b"content-length")
        self._more = True
        # As it came over the wire.
        self.size = 0

    async def read(self, encoding: bytes, most: int, limit: int) -> bytes:
        """Past `most` bytes it refuses, and names `limit`."""
        chunks = []
        while self._more:
            chunks.append(await self._chunk())
            if self.size > most:
                raise _too_large(limit)
        body = b"".join(chunks)
        if encoding in (b"", b"identity"):
            return body
        # A bomb gives itself away within the first step, and the rest of it is inflated off the loop.
        guess = min(most, max(_USUAL_RATIO * len(body), _STEP_BYTES))
        inflated = await offload(_USUAL_RATIO * len(body), lambda: _inflate(body, encoding, guess))
        if inflated is None and guess < most:
            inflated = await offload(most, lambda: _inflate(body, encoding, most))
        if inflated is None:
            raise _too_large(limit)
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
        self.size += len(message["body"])
        # Granian would tell of the end in a message of its own, which costs a trip between its threads.
        self._more = message.get("more_body", False) and b"%d" % self.size != self._length
        return message["body"]


def _too_large(limit: int) -> Refusal:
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
        return msgspec.json.decode(body or b"{}", type=shape)
    except (msgspec.DecodeError, Malformed) as error:
        raise Refusal("bad_request", str(error)) from None
    except RecursionError:
        raise Refusal("bad_request", "JSON is nested too deep") from None
