"""Looking into the values of a save, which stay as text so that no number is rounded."""

from msgspec import Raw

from grantlane.base.document import nodes
from grantlane.base.document.change import Change
from grantlane.base.document.cut import raws
from grantlane.base.document.model import Document
from grantlane.base.document.pointer import Path
from grantlane.base.document.text import unshield
from grantlane.cli.author.terminal import clip

OBJECT, ARRAY, STRING, NUMBER, BOOLEAN, NULL = (
    "an object",
    "an array",
    "a string",
    "a number",
    "a boolean",
    "null",
)
_KINDS = dict(zip(b'{["tfn', (OBJECT, ARRAY, STRING, BOOLEAN, BOOLEAN, NULL), strict=True))


def kind_of(value: Raw | bytes) -> str:
    return _KINDS.get(memoryview(value)[0], NUMBER)


def members(value: Raw) -> dict[str, Raw]:
    """By the token that a path names each with. A scalar has none."""
    opened = nodes.split(value)
    if opened is None:
        return {}
    tokens = opened.members if isinstance(opened, nodes.Object) else map(str, range(len(opened.members)))
    return dict(zip(tokens, raws(opened), strict=True))


def matches(document: Document, pattern: Path) -> dict[Path, Raw]:
    """What the server finds at a configured path."""
    found = Change(document, None, document.root).at(pattern)
    return {each.path: document.raw(each.new) for each in found if each.new is not None}


def shown(value: Raw) -> str:
    return kind_of(value) if kind_of(value) in (OBJECT, ARRAY) else clip(unshield(value).decode())
