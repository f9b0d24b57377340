"""zstd, as everything at rest is compressed."""

import threading

import zstandard

BadFrame = zstandard.ZstdError

_WINDOW_BITS = 30


class _Codecs(threading.local):
    """A zstd context is costly to make and serves one thread at a time."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.checking = zstandard.ZstdCompressor(level=3, write_checksum=True)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def compress(data: bytes) -> bytes:
    return _codecs.compressor.compress(data)


def compress_checked(data: bytes) -> bytes:
    """For a frame that nothing else vouches for. If it is damaged, decompressing it raises BadFrame."""
    return _codecs.checking.compress(data)


def decompress(frame: bytes) -> bytes:
    """For frames that `compress` made. It sets no bound, so it is not for a client's."""
    return _codecs.decompressor.decompress(frame)


def compress_against(data: bytes, like: bytes) -> bytes:
    """What `data` shares with `like` costs next to nothing, however long the two are. It is checked."""
    bits = (len(data) + len(like)).bit_length()
    reach = zstandard.ZstdCompressionParameters.from_level(
        3,
        window_log=max(min(bits, _WINDOW_BITS), 10),
        hash_log=max(min(bits - 2, 24), 14),
        write_checksum=True,
    )
    return zstandard.ZstdCompressor(dict_data=_dictionary(like), compression_params=reach).compress(data)


def decompress_against(frame: bytes, like: bytes) -> bytes:
    return zstandard.ZstdDecompressor(_dictionary(like), max_window_size=1 << _WINDOW_BITS).decompress(frame)


def _dictionary(text: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(text, zstandard.DICT_TYPE_RAWCONTENT)
