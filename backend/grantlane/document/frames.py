"""zstd, as everything at rest is compressed."""

import threading

import zstandard


class _Codecs(threading.local):
    """A zstd context is costly to make and serves one thread at a time."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def compress(data: bytes) -> bytes:
    return _codecs.compressor.compress(data)


def decompress(frame: bytes) -> bytes:
    """For frames that `compress` made. It sets no bound, so it is not for a client's."""
    return _codecs.decompressor.decompress(frame)
