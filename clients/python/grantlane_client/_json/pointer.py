"""JSON Pointers (RFC 6901), with `*` for every member."""

from collections.abc import Iterator
from typing import Any

Path = tuple[str, ...]


def parse(pointer: str) -> Path:
    return tuple(token.replace("~1", "/").replace("~0", "~") for token in pointer.split("/")[1:])


def members(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list):
        return [(str(index), each) for index, each in enumerate(value)]
    return []


def matches(value: Any, pattern: Path, above: Path = ()) -> Iterator[tuple[Path, Any]]:
    if not pattern:
        yield above, value
        return
    for token, member in members(value):
        if pattern[0] in ("*", token):
            yield from matches(member, pattern[1:], (*above, token))


def at(value: Any, path: Path) -> Any:
    """None if nothing is there."""
    for token in path:
        if isinstance(value, list) and token.isdecimal() and int(token) < len(value):
            value = value[int(token)]
        elif isinstance(value, dict):
            value = value.get(token)
        else:
            return None
    return value


def key_in(parent: Any, token: str) -> Any:
    return int(token) if isinstance(parent, list) else token


def put(root: Any, path: Path, value: Any) -> None:
    """Makes the objects that are missing on the way."""
    for token in path[:-1]:
        if at(root, (token,)) is None:
            root[token] = {}
        root = root[key_in(root, token)]
    root[key_in(root, path[-1])] = value


def spell(path: Path) -> str:
    return "".join(f"/{token.replace('~', '~0').replace('/', '~1')}" for token in path)
