"""Data that a game keeps and never touches, with which to make its save ten times as large."""

import re
from random import Random
from string import ascii_lowercase, ascii_uppercase

_COPIES = 9
_DIGITS = "123456789"
# Escapes, literals and exponents match without a group, and so stay as they are.
_IN_STRING = re.compile(rb"\\u....|\\.|([^\\]+)")
_TOKEN = re.compile(rb'"((?:[^"\\]++|\\.)*+)"|[eE][-+]?\d+|(\d+)')


class Padding:
    """Nine copies of a save, each with its letters and digits shuffled in another way.

    So each has a real save's shape and compresses about as well as one, and none repeats another.
    """

    def __init__(self, save: bytes) -> None:
        members = [b'"untouched%d":%b' % (n, _shuffled(save, Random(n))) for n in range(_COPIES)]
        self._before, self._after = members[: _COPIES // 2], members[_COPIES // 2 :]

    def around(self, save: bytes) -> bytes:
        return b"{%b}" % b",".join(filter(None, [*self._before, save[1:-1], *self._after]))


def _shuffled(save: bytes, dice: Random) -> bytes:
    alphabets = (ascii_lowercase, ascii_uppercase, _DIGITS)
    shuffled = "".join("".join(dice.sample(each, len(each))) for each in alphabets)
    table = bytes.maketrans("".join(alphabets).encode(), shuffled.encode())

    def in_string(match: re.Match[bytes]) -> bytes:
        return match[0].translate(table) if match[1] else match[0]

    def token(match: re.Match[bytes]) -> bytes:
        if match[1]:
            return b'"%b"' % _IN_STRING.sub(in_string, match[1])
        return match[0].translate(table) if match[2] else match[0]

    return _TOKEN.sub(token, save)
