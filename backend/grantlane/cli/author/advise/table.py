"""Where a save's bytes are, and how often they change."""

from collections.abc import Iterator
from itertools import pairwise

from grantlane.base.document.pointer import ANY
from grantlane.cli.author.advise.shape import Shape
from grantlane.cli.author.terminal import columns, pointer
from grantlane.config.wording import count

_Row = tuple[str, str, str, str, str]

# Of the whole save: what earns a row, and what is opened. Either way a path gets only so many rows.
_SHOWN, _OPENED = 0.02, 0.10
_ROWS = 10
_LEVELS = 4


def table(root: Shape) -> list[str]:
    rows = [("path", "bytes", "share", "changed", ""), _row(root, root), *_rows(root, root, 1)]
    if len(root.found) == 1:
        return columns([(*row[:3], row[4]) for row in rows], "<>><")
    return columns(rows, "<>>><")


def _rows(parent: Shape, root: Shape, level: int) -> Iterator[_Row]:
    children = sorted(parent.children, key=lambda each: (-each.size, each.pattern))
    large = [each for each in children if each.size >= _SHOWN * root.size][:_ROWS]
    # A few small paths that change are worth naming. Dozens are not.
    moving = [each for each in children[len(large) :] if each.changes]
    shown = large + (moving if len(large) + len(moving) <= _ROWS else [])
    for child in shown:
        inner = child.children
        if [each.pattern[-1] for each in inner] == [ANY]:
            yield _row(child, root, inner[0], level)
            continue
        yield _row(child, root, None, level)
        if child.size >= _OPENED * root.size and level < _LEVELS:
            yield from _rows(child, root, level + 1)
    named = {each.pattern for each in shown}
    for changing, about in ((True, "that changed"), (False, "that did not change")):
        if rest := [
            each for each in children if each.pattern not in named and bool(each.changes) == changing
        ]:
            size, most = sum(each.size for each in rest), max(each.changes for each in rest)
            label = count(len(rest), "other key") + (f" {about}" if len(root.found) > 1 else "")
            yield f"{'  ' * level}({label})", f"{size:,}", _share(size, root), _often(most, root), ""


def _row(shape: Shape, root: Shape, every: Shape | None = None, level: int = 0) -> _Row:
    label = "  " * level + (pointer((every or shape).pattern) if shape.pattern else "whole save")
    about = _members(every) if every else ""
    return label, f"{shape.size:,}", _share(shape.size, root), _often(shape.changes, root), about


def _members(every: Shape) -> str:
    text = count(max(map(len, every.found)), "member")
    if not every.changes:
        return text
    moved = [sum(old.get(at) != new.get(at) for at in old | new) for old, new in pairwise(every.found)]
    return f"{text}, up to {max(moved):,} changed at once"


def _share(size: int, root: Shape) -> str:
    return f"{size / root.size:.0%}" if size * 100 >= root.size else "<1%"


def _often(changes: int, root: Shape) -> str:
    return f"{changes} of {len(root.found) - 1}" if changes else "-"
