"""Objects and arrays opened one level deep. Members stay as text until something reaches into them."""

import re
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, TypeAlias

import msgspec
from msgspec import Raw

from grantlane.base.document import crowds
from grantlane.base.document.text import BACKSLASH, TooDeep, is_plain, meaning, spelling

# A container whose keys need no spelling may be held as a bare dict or list, which is quicker to make and encode.
Bare: TypeAlias = "dict[str, Node] | list[Node]"
Node: TypeAlias = "Raw | Container | Bare"

_INDEX = re.compile("0|[1-9][0-9]{0,17}")
_OPEN_ARRAY, _OPEN_OBJECT = b"[{"
_STRETCH_BYTES = 256_000
_SMALL = {str(n): n for n in range(1000)}
_split_object: Callable[[bytes], Any] = msgspec.json.Decoder(dict[str, Raw]).decode
_split_array: Callable[[bytes], Any] = msgspec.json.Decoder(list[Raw]).decode


class _Occurrence:
    """A key that equals no other, so that a dict keeps every repeat in order."""

    __slots__ = ("spelled",)

    def __init__(self, _: type, spelled: str) -> None:
        self.spelled = spelled


_split_repeats = msgspec.json.Decoder(dict[_Occurrence, Raw], dec_hook=_Occurrence).decode


class Missing(LookupError):
    """A token names nothing in its container."""


class Container:
    """Each method takes one token of a JSON Pointer, and raises Missing if it leads nowhere.

    It is no ABC, which would slow every `isinstance` on the save path. mypy checks the abstract methods.
    """

    __slots__ = ()

    @abstractmethod
    def get(self, token: str) -> Node: ...

    @abstractmethod
    def replace(self, token: str, node: Node) -> None: ...

    @abstractmethod
    def add(self, token: str, node: Node) -> None: ...

    @abstractmethod
    def remove(self, token: str) -> Node: ...

    @abstractmethod
    def encodable(self) -> object: ...

    @abstractmethod
    def slot(self, token: str) -> tuple[Any, str | int]:
        """The dict or list that has the member, if any has, and its key there."""

    def behind(self, token: str) -> int:
        """How many members adding or removing at `token` would shift. It never raises Missing."""
        return 0


class Object(Container):
    __slots__ = ("members", "spellings")

    def __init__(self, members: dict[str, Node], spellings: dict[str, str]) -> None:
        self.members = members
        # Only for the keys that are written with escapes.
        self.spellings = spellings

    def copy(self) -> "Object":
        return Object(self.members.copy(), self.spellings.copy())

    def get(self, token: str) -> Node:
        if token not in self.members:
            raise Missing
        return self.members[token]

    def replace(self, token: str, node: Node) -> None:
        self.get(token)
        self.members[token] = node

    def add(self, token: str, node: Node) -> None:
        if token not in self.members and (spelled := spelling(token)) != token:
            self.spellings[token] = spelled
        self.members[token] = node

    def remove(self, token: str) -> Node:
        self.get(token)
        self.spellings.pop(token, None)
        return self.members.pop(token)

    def slot(self, token: str) -> tuple[Any, str | int]:
        return self.members, token

    def encodable(self) -> object:
        if not self.spellings:
            return self.members
        return {self.spellings.get(key, key): node for key, node in self.members.items()}


class Array(Container):
    __slots__ = ("members",)

    def __init__(self, members: list[Node]) -> None:
        self.members = members

    def copy(self) -> "Array":
        return Array(self.members.copy())

    def get(self, token: str) -> Node:
        return self.members[index(token, len(self.members))]

    def replace(self, token: str, node: Node) -> None:
        self.members[index(token, len(self.members))] = node

    def add(self, token: str, node: Node) -> None:
        end = len(self.members)
        self.members.insert(end if token == "-" else index(token, end + 1), node)

    def remove(self, token: str) -> Node:
        return self.members.pop(index(token, len(self.members)))

    def slot(self, token: str) -> tuple[Any, str | int]:
        return self.members, index(token, len(self.members))

    def encodable(self) -> object:
        return self.members

    def behind(self, token: str) -> int:
        position = _position(token)
        return 0 if position is None else max(len(self.members) - position, 0)


def index(token: str, length: int) -> int:
    position = _SMALL[token] if token in _SMALL else _position(token)
    if position is None or position >= length:
        raise Missing
    return position


def _position(token: str) -> int | None:
    return int(token) if _INDEX.fullmatch(token) else None


def split(value: Raw | bytes) -> Object | Array | None:
    """Open shielded, compact text. None for a scalar. A repeated key keeps its last value. Raises TooMany."""
    text = bytes(value)
    if len(text) > 2 * crowds.MAX_OPENED:
        _refuse_crowd(text)
    return split_any(text)


def _refuse_crowd(text: bytes) -> None:
    if text[0] in b"[{" and text.count(b",") >= crowds.MAX_OPENED:
        allowance = crowds.Allowance()
        try:
            for stretch in crowds.stretches(text, _STRETCH_BYTES):
                allowance.spend(len(split_stretch(text, stretch).members))
        except RecursionError:
            raise TooDeep from None


def split_stretch(text: bytes, stretch: crowds.Stretch) -> Object | Array:
    start, end, value = stretch
    if value is None:
        container = split_any(text[:1] + text[start:end] + text[-1:])
        assert container is not None
        return container
    member = Raw(memoryview(text)[value:end])
    if value == start:
        return Array([member])
    container = split_any(b"{%b0}" % text[start:value])
    assert isinstance(container, Object)
    return Object(dict.fromkeys(container.members, member), container.spellings)


def split_any(text: bytes) -> Object | Array | None:
    """The same as `split`, however many members there are."""
    try:
        if text[0] == _OPEN_ARRAY:
            return Array(_split_array(text))
        if text[0] != _OPEN_OBJECT:
            return None
        members = _split_object(text)
        return _with_escapes(text, members) if BACKSLASH in text else Object(members, {})
    except RecursionError:
        # Text that `compact` only just got through can overflow here, a few calls further down.
        raise TooDeep from None


def split_bare(value: Raw) -> "Object | Array | Bare":
    """The same, but bare where it can be. Raises Missing for a scalar."""
    text = bytes(value)
    if len(text) <= 2 * crowds.MAX_OPENED:
        if text[0] == _OPEN_OBJECT and BACKSLASH not in text:
            return _split_object(text)  # type: ignore[no-any-return]
        if text[0] == _OPEN_ARRAY:
            return _split_array(text)  # type: ignore[no-any-return]
    if (container := split(text)) is None:
        raise Missing
    return container


def slot(node: "Container | Bare", token: str) -> tuple[Any, str | int]:
    if isinstance(node, dict):
        return node, token
    return (node, index(token, len(node))) if isinstance(node, list) else node.slot(token)


def dressed(node: "Container | Bare") -> Container:
    """It shares its members with a bare one."""
    if isinstance(node, Container):
        return node
    return Object(node, {}) if isinstance(node, dict) else Array(node)


def _with_escapes(text: bytes, members: dict[str, Node]) -> Object:
    if is_plain("".join(members)):
        return Object(members, {})
    keys = [meaning(spelled) for spelled in members]
    spellings = {key: spelled for key, spelled in zip(keys, members, strict=True) if key != spelled}
    by_meaning = dict(zip(keys, members.values(), strict=True))
    if len(by_meaning) < len(members):
        # One key in several spellings, any of which may itself repeat: only the text says which came last.
        meanings = dict(zip(members, keys, strict=True))
        by_meaning = {meanings[key.spelled]: node for key, node in _split_repeats(text).items()}
    return Object(by_meaning, spellings)


def _encodable(container: Container) -> object:
    return container.encodable()


# Shielded text, from any node.
encode = msgspec.json.Encoder(enc_hook=_encodable).encode
