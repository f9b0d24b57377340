"""Tell in one pass of the C parser that two texts hold the same values at a pattern."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
from msgspec import Raw

from grantlane.base.document.crowds import MAX_OPENED
from grantlane.base.document.pointer import ANY, Path
from grantlane.base.document.text import BACKSLASH

_ABSENT = Raw(b"")


def alike(old: Raw, new: Raw, pattern: Path) -> bool:
    """False also when this cannot tell, and the texts have to be walked."""
    if max(len(old), len(new)) > 2 * MAX_OPENED:
        return False
    one, other = bytes(old), bytes(new)
    # A key that is spelled with an escape would slip past the decoder.
    if BACKSLASH in one or BACKSLASH in other:
        return False
    decode = _projector(pattern)
    try:
        return decode is not None and bool(decode(one) == decode(other))
    except (msgspec.ValidationError, RecursionError):
        return False


@cache
def _projector(pattern: Path) -> Callable[[bytes], object] | None:
    """A decoder that keeps the values at `pattern`, and skips all else. Patterns come from game.toml."""
    if len(pattern) > 8 or not all(
        token.isascii() and token.isprintable() and not set(token) & set('"\\') for token in pattern
    ):
        return None
    shape: Any = Raw
    for token in reversed(pattern):
        if token == ANY:
            shape = list[shape] | dict[str, shape] | None
        else:
            shape = (
                msgspec.defstruct("Kept", [("value", shape, _ABSENT)], rename={"value": token}, gc=False)
                | None
            )
    return msgspec.json.Decoder(shape).decode
