"""About the edits that an SDK sends: one for each value that changed, less what stayed at either end of it."""

import zlib
from collections.abc import Iterator
from itertools import accumulate
from os.path import commonprefix

from grantlane.base.document.edits import Edits

# The SDKs make one edit of those that are no further apart.
_GAP = 8
# In fields, which are what lies between commas: how many must agree after a change, and how many may come or go.
_EVIDENCE, _REACH = 4, 200
_SKIPS = [(1, 1), *(pair for n in range(2, _REACH) for pair in ((n, n), (n, 1), (1, n)))]


class _Lost(Exception):
    """The two texts do not agree again within reach."""


def edits_between(old: bytes, new: bytes) -> Edits | None:
    """None if too much changed at one place. The whole save is then about as cheap."""
    olds, news = old.split(b","), new.split(b",")
    before = list(accumulate(map(len, olds), initial=0))
    lengths: list[int] = []
    inserts: list[bytes] = []
    done = 0
    try:
        for dropped, added in _changes(olds, news):
            was, now = b",".join(olds[dropped]).decode(), b",".join(news[added]).decode()
            head = _shared_start(was, now)
            was, now = was[len(head) :], now[len(head) :]
            tail = len(_shared_start(was[::-1], now[::-1]))
            start = before[dropped.start] + dropped.start + len(head.encode())
            end, insert = start + len(was[: len(was) - tail].encode()), now[: len(now) - tail].encode()
            if inserts and start - done <= _GAP:
                lengths[-1] += end - done
                inserts[-1] += old[done:start] + insert
            else:
                lengths += start - done, end - start
                inserts.append(insert)
            done = end
    except _Lost:
        return None
    return Edits(lengths, list(accumulate(lengths)), inserts, zlib.crc32(new))


def _shared_start(one: str, other: str) -> str:
    return commonprefix([one, other])  # noqa: RUF071 - these are no paths


def _changes(olds: list[bytes], news: list[bytes]) -> Iterator[tuple[slice, slice]]:
    """Which fields give way to which. Neither side of a change is empty."""
    i = j = 0
    while i < len(olds) - 1 and j < len(news) - 1:
        a = b = 1
        if olds[i] != news[j]:
            if not (skip := _rejoin(olds, i, news, j)):
                break
            a, b = skip
            yield slice(i, i + a), slice(j, j + b)
        i, j = i + a, j + b
    if max(len(olds) - i, len(news) - j) > _REACH:
        raise _Lost
    if olds[i:] != news[j:]:
        yield slice(i, None), slice(j, None)


def _rejoin(olds: list[bytes], i: int, news: list[bytes], j: int) -> tuple[int, int] | None:
    key, colon, _ = olds[i].rpartition(b":")
    if colon and news[j].startswith(key + colon):
        return 1, 1
    for a, b in _SKIPS:
        if (following := olds[i + a : i + a + _EVIDENCE]) and following == news[j + b : j + b + _EVIDENCE]:
            return a, b
    return None
