r"""JSON text, checked and made safe for msgspec without changing what the client wrote.

msgspec refuses lone surrogates, and would respell a key such as "\u00e9". So it only ever sees *shielded*
text, in which every `\u` and `\/` hides behind a control character's escape. Shielding is exactly
reversible. Throughout this package, `bytes` are the client's own, and a `Raw` is shielded and compact.
"""

import json
import re
from array import array
from itertools import accumulate
from typing import NamedTuple

import msgspec
from msgspec import Raw

MAX_DEPTH = 200
# A number, since `in` finds one in bytes five times as fast as it finds a bytes of one.
BACKSLASH = ord("\\")

_BAD_UNICODE_ESCAPE = re.compile(rb"\\u(?![0-9a-fA-F]{4})")
_NEEDS_SHIELD = re.compile(rb"\\[u/]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SPACE = b" \t\n\r"
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"' + _SPACE))
_KNOWN_SHAPES = 20_000
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_string = msgspec.json.Decoder(str).decode


class Malformed(ValueError):
    """The text is not JSON that a save can hold. The message names the cause."""


class TooDeep(Malformed):
    def __init__(self) -> None:
        super().__init__(f"JSON is nested more than {MAX_DEPTH} levels deep")


class Shape(NamedTuple):
    depth: int
    # Whether there is white space between tokens.
    spaced: bool


# By the hash of a text's brackets, quotes and white space. As a rule, a save changes none of those.
_shapes: dict[int, Shape] = {}


def shield(text: bytes) -> bytes:
    if BACKSLASH not in text:
        return text
    return text.replace(b"\\u", b"\\u0001").replace(b"\\/", b"\\u0002")


def unshield(shielded: bytes | Raw) -> bytes:
    text = bytes(shielded)
    if BACKSLASH not in text:
        return text
    return text.replace(b"\\u0002", b"\\/").replace(b"\\u0001", b"\\u")


def admit(text: bytes) -> bytes:
    """Shield text from outside, first checking the two things that msgspec then cannot."""
    if not text.isascii():
        try:
            text.decode()
        except UnicodeDecodeError as error:
            raise Malformed(f"the text is not UTF-8 (byte {error.start})") from None
    if BACKSLASH not in text or not _NEEDS_SHIELD.search(text):
        return text
    # Escaped backslashes are masked, not dropped: digits on either side of one must not meet.
    if _BAD_UNICODE_ESCAPE.search(text.replace(b"\\\\", b"__")):
        raise Malformed(r"JSON is malformed: \u needs four hex digits")
    return shield(text)


def compact(shielded: bytes) -> bytes:
    """Check the syntax, and drop the white space between tokens. Every token keeps its spelling."""
    try:
        return msgspec.json.format(shielded, indent=-1)
    except msgspec.DecodeError as error:
        raise Malformed(str(error)) from None
    except RecursionError:
        raise TooDeep from None


def tight(shielded: bytes) -> bytes:
    """Compact, for text whose syntax is checked by the split that follows."""
    return compact(shielded) if any(space in shielded for space in _SPACE) or not shielded else shielded


def shape_of(text: bytes) -> Shape:
    """`text` is valid JSON, or the members of an object or array that is."""
    if BACKSLASH in text:
        # Only the stretch that has escapes is searched for them, which is slow.
        start, end = text.index(BACKSLASH), text.rindex(BACKSLASH) + 2
        text = text[:start] + text[start:end].replace(b"\\\\", b"").replace(b'\\"', b"") + text[end:]
    structure = text.translate(_STEPS, _NOT_STRUCTURE)
    if (shape := _shapes.get(key := hash(structure))) is None:
        outside = b"".join(structure.replace(b'""', b"").split(b'"')[::2])
        steps = outside.translate(None, _SPACE)
        shape = Shape(max(accumulate(array("b", steps)), default=0), len(steps) < len(outside))
        if len(_shapes) >= _KNOWN_SHAPES:
            _shapes.clear()
        _shapes[key] = shape
    return shape


def check_depth(text: bytes, above: int) -> None:
    """`text` is valid JSON that sits inside `above` containers."""
    if above + len(text) // 2 > MAX_DEPTH and above + shape_of(text).depth > MAX_DEPTH:
        raise TooDeep


def is_plain(string: str) -> bool:
    """Whether it is the same string in shielded text as in the client's."""
    return string.isprintable() and "\\" not in string


def meaning(spelling: str) -> str:
    """What a string that was decoded from shielded text really says."""
    if is_plain(spelling):
        return spelling
    return str(json.loads(unshield(msgspec.json.encode(spelling))))


def spelling(string: str) -> str:
    """The inverse of `meaning`, spelled as JSON.stringify would."""
    if is_plain(string):
        return string
    text = _SURROGATE.sub(lambda lone: f"\\u{ord(lone[0]):04x}", json.dumps(string, ensure_ascii=False))
    return _string(shield(text.encode()))


def string_in(value: Raw) -> str | None:
    """The string that `value` holds, or None if it holds something else."""
    return meaning(_string(value)) if memoryview(value)[0] == ord('"') else None
