"""Where two saves differ. Values are compared as they are spelled, and the order of keys does not count."""

from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Raw, Struct

from grantlane.base.document import nodes
from grantlane.base.document.cut import raws
from grantlane.base.document.pointer import Path, spell
from grantlane.base.document.text import shield, unshield
from grantlane.base.errors import printable

VALUE_BYTES = 400
# Each level of nesting reads its text again. Past this many bytes, containers are reported unopened.
_WORK_BYTES = 256_000_000

_Pair = tuple[str, Raw | None, Raw | None]


class Difference(Struct):
    """`before` and `after` are JSON text, ending in `...` if cut short, or null where there is no value."""

    path: str
    before: str | None
    after: str | None


def differences(old: bytes, new: bytes) -> Iterator[Difference]:
    """Of two compact saves."""
    allowance = _WORK_BYTES

    def walk(path: Path, before: Raw | None, after: Raw | None) -> Iterator[Difference]:
        nonlocal allowance
        if before == after:
            return
        members = None
        if before is not None and after is not None and allowance > 0:
            allowance -= len(before) + len(after)
            members = _paired(before, after)
        if members is None:
            yield Difference(
                printable(spell(path)), *(None if each is None else excerpt(each) for each in (before, after))
            )
        for token, was, now in members or ():
            yield from walk((*path, token), was, now)

    return walk((), Raw(shield(old)), Raw(shield(new)))


def _paired(before: Raw, after: Raw) -> Iterator[_Pair] | None:
    """None unless both are objects, or both arrays."""
    old, new = nodes.split(before), nodes.split(after)
    if isinstance(old, nodes.Object) and isinstance(new, nodes.Object):
        was, now = (dict(zip(each.members, raws(each), strict=True)) for each in (old, new))
        return ((key, was.get(key), now.get(key)) for key in was | now)
    if isinstance(old, nodes.Array) and isinstance(new, nodes.Array):
        olds, news = list(raws(old)), list(raws(new))
        # With the common tail set aside, one removal is one difference and not a shift of all that follow.
        while olds and news and olds[-1] == news[-1]:
            del olds[-1], news[-1]
        return ((str(index), *pair) for index, pair in enumerate(zip_longest(olds, news)))
    return None


def excerpt(value: Raw) -> str:
    return shortened(unshield(value))


def shortened(text: bytes) -> str:
    return text[:VALUE_BYTES].decode(errors="ignore") + ("..." if len(text) > VALUE_BYTES else "")
