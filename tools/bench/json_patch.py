"""The JSON Patch (RFC 6902) from one state to the next, as a client that sends patches would find it."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from grantlane_client._json import encode

Operation = dict[str, Any]
Path = tuple[str, ...]

# Lining up arrays with repeated members is quadratic. Past this many pairs, they are compared by position.
_MOST_PAIRS = 4_000_000


def diff(old: Any, new: Any, path: Path = ()) -> list[Operation]:
    """Applied to `old`, it gives the very text of `new`: the order of keys too, and `1` is not `true`."""
    if encode(old) == encode(new):
        return []
    whole = [{"op": "replace", "path": spell(path), "value": new}]
    if isinstance(old, dict) and isinstance(new, dict):
        parts = list(_objects(old, new, path))
    elif isinstance(old, list) and isinstance(new, list):
        parts = list(_arrays(old, new, path))
    else:
        return whole
    return parts if len(encode(parts)) < len(encode(whole)) else whole


def spell(path: Path) -> str:
    return "".join("/" + token.replace("~", "~0").replace("/", "~1") for token in path)


def _objects(old: dict[str, Any], new: dict[str, Any], path: Path) -> Iterator[Operation]:
    # The server puts a new key last, so only keys that lead `new` in their old order can stay.
    order, staying = iter(old), set()
    for key in new:
        if key not in order:
            break
        staying.add(key)
    for key in old:
        if key not in staying:
            yield {"op": "remove", "path": spell((*path, key))}
    for key, value in new.items():
        if key in staying:
            yield from diff(old[key], value, (*path, key))
        else:
            yield {"op": "add", "path": spell((*path, key)), "value": value}


def _arrays(old: list[Any], new: list[Any], path: Path) -> Iterator[Operation]:
    # From the front, so that the members before `start` are already those of `new`.
    for old_start, old_end, start, end in _changed_runs([*map(encode, old)], [*map(encode, new)]):
        paired = min(old_end - old_start, end - start)
        for offset in range(paired):
            yield from diff(old[old_start + offset], new[start + offset], (*path, str(start + offset)))
        for _ in range(old_start + paired, old_end):
            yield {"op": "remove", "path": spell((*path, str(start + paired)))}
        for index in range(start + paired, end):
            yield {"op": "add", "path": spell((*path, str(index))), "value": new[index]}


def _changed_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int, int]]:
    head, tail, shorter = 0, 0, min(len(old), len(new))
    while head < shorter and old[head] == new[head]:
        head += 1
    while head + tail < shorter and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > _MOST_PAIRS and len(set(old)) < len(old):
        return [(head, head + len(old), head, head + len(new))]
    return [
        (head + old_start, head + old_end, head + start, head + end)
        for kind, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]
