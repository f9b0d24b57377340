"""Cut an upload while parsing only what changed.

Most uploads are the stored save with other text inside some runs, and `align` finds those. For the rest, the
runs of the stored save are looked for by their digests, and each one found gives way to a short stand-in.
Only what remains is parsed. The result counts only if every stand-in turns up as a whole member of the
container that its run came from, which proves that the upload is valid JSON and says the same. Otherwise the
upload is cut from scratch.
"""

from array import array
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Raw

from grantlane.base.document import crowds, nodes
from grantlane.base.document.align import align
from grantlane.base.document.cut import (
    MAX_RUNS,
    Cutter,
    Groups,
    cut,
    hot_run_bytes,
    raws,
    run_bytes,
    section,
    uncut,
)
from grantlane.base.document.layout import Branch, Child, Run, marks_of
from grantlane.base.document.model import Document, digest
from grantlane.base.document.pointer import Path
from grantlane.base.document.text import Malformed, admit, check_depth, compact, unshield

# Shielded text never holds this escape, so no client can forge a stand-in.
_STAND_IN = b'"\\u0003%04d"'
_STAND_IN_BYTES = len(_STAND_IN % 0)
# How far a run is looked for around where it should be, and how many look-alikes are hashed.
_DRIFT_BYTES = 2048
_TRIES = 200
# All the searches together may read the upload this many times. Runs that are not found are only parsed.
_SEARCH_FACTOR = 16
# How far into a body the save is looked for, before the body is parsed to find it.
_ENVELOPE_SEARCH = 4096


class _Found(NamedTuple):
    run: Run
    path: Path
    start: int


class _Astray(Exception):
    """The stand-ins did not land where their runs belong."""


def take_field(shielded: bytes, name: str) -> tuple[bytes, Raw]:
    """Split a compact request body into one field and the JSON text of all the others."""
    rest, _, value = take_one_of(shielded, (name,))
    return rest, value


def take_one_of(shielded: bytes, names: tuple[str, ...]) -> tuple[bytes, str, Raw]:
    """The same, for a body that has exactly one of these fields. It also says which."""
    try:
        body = nodes.split(shielded)
    except msgspec.DecodeError as error:
        raise Malformed(str(error)) from None
    if not isinstance(body, nodes.Object):
        raise Malformed("the body must be a JSON object")
    given = [name for name in names if name in body.members]
    if not given:
        raise Malformed(f"Object missing required field `{'` or `'.join(names)}`")
    if len(given) > 1:
        raise Malformed(f"the body has both `{given[0]}` and `{given[1]}`; send one of them")
    value = body.remove(given[0])
    assert isinstance(value, Raw)
    rest = unshield(nodes.encode(body))
    check_depth(rest, 0)
    return rest, given[0], value


def cut_upload(
    body: bytes,
    field: str,
    groups: Groups,
    old: Document,
    is_doomed: Callable[[bytes], bool] = lambda _: False,
) -> tuple[bytes, Document]:
    """Cut the save in a request body's `field`. Returns the body's other fields too. Raises Malformed.

    If `is_doomed` says that those fields will get the save refused, it is checked and left in one piece.
    """

    def read(rest: bytes, text: bytes) -> tuple[bytes, Document]:
        if is_doomed(rest):
            with suppress(crowds.TooMany):
                return rest, uncut(_shielded_save(text))
        return rest, cut_text(text, groups, old)

    with suppress(Malformed):
        if guess := _guess_field(body, field):
            return read(*guess)
    rest, data = take_field(compact(admit(body)), field)
    if memoryview(data)[0] != ord("{"):
        raise Malformed(f"`{field}` must be a JSON object")
    return read(rest, unshield(data))


def _guess_field(body: bytes, field: str) -> tuple[bytes, bytes] | None:
    """The other fields, and the text that is in `field` if that text is one JSON value. It is not read."""
    opening = b'"%b":{' % field.encode()
    start = body.find(opening, 0, _ENVELOPE_SEARCH) + len(opening) - 1
    end = body.rfind(b"}", 0, -1) + 1
    if not len(opening) <= start < end:
        return None
    rest, value = take_field(compact(admit(body[:start]) + _STAND_IN % 0 + admit(body[end:])), field)
    return (rest, body[start:end]) if bytes(value) == _STAND_IN % 0 else None


def cut_text(text: bytes, groups: Groups, old: Document) -> Document:
    """Cut a save as a client wrote it. All of `old` must be at hand. Raises Malformed."""
    if document := _cut_like(text, groups, old):
        return document
    shielded = _shielded_save(text)
    if len(bare := unshield(shielded)) != len(text) and (document := _cut_like(bare, groups, old)):
        return document
    return cut(shielded, groups, old)


def _shielded_save(text: bytes) -> bytes:
    shielded = compact(admit(text))
    if shielded[0] != ord("{"):
        raise Malformed("a save must be a JSON object")
    return shielded


def _cut_like(text: bytes, groups: Groups, old: Document) -> Document | None:
    with suppress(_Astray, Malformed):
        return align(text, groups, old) or _around_known_runs(text, groups, old)
    return None


def _around_known_runs(text: bytes, groups: Groups, old: Document) -> Document:
    found = _find_runs(text, old)
    if not found:
        raise _Astray
    pieces: list[bytes] = []
    end = 0
    for number, (run, _, start) in enumerate(found):
        pieces += [admit(text[end:start]), _STAND_IN % number, b":0" if run.keys else b""]
        end = start + run.size
    skeleton = compact(b"".join([*pieces, admit(text[end:])]))
    if crowds.may_be_crowd(skeleton):
        raise _Astray
    cutter = _Filler(old, groups, len(text), found)
    root = cutter.branch(skeleton, ())
    if root is None or not root.is_object or cutter.placed != len(found) or root.leaves() > MAX_RUNS:
        raise _Astray
    return cutter.finish(root)


def _find_runs(body: bytes, old: Document) -> list[_Found]:
    view = memoryview(body)
    growth = len(body) - old.size
    # Small runs are cut again with their neighbours, or each append would leave another one behind.
    smallest = hot_run_bytes(old) // 4
    found: list[_Found] = []
    end = shift = 0
    allowance = _SEARCH_FACTOR * len(body)
    for run, path, offset in old.root.places():
        if run.size < smallest:
            continue
        start = offset + shift
        if start < end or not _is_at(view, run, start):
            if allowance < 0:
                continue
            slack = _DRIFT_BYTES + abs(growth - shift) + abs(start - end) // 16
            last = start + slack + len(run.head)
            start = max(end, start - slack) - 1
            allowance -= max(min(last, len(body)) - start, 0)
            for _ in range(_TRIES):
                start = body.find(run.head, start + 1, last)
                if start < 0 or _is_at(view, run, start):
                    break
            else:
                continue
            if start < 0:
                continue
        found.append(_Found(run, path, start))
        end, shift = start + run.size, start - offset
    return found


def _is_at(view: memoryview, run: Run, start: int) -> bool:
    end = start + run.size
    return (
        0 < start < end < len(view)
        and view[start - 1] in b",[{"
        and view[end] in b",]}"
        and digest(view[start:end]) == run.digest
    )


class _Filler(Cutter):
    """Cuts text that has stand-ins, and puts their runs back."""

    def __init__(self, old: Document, groups: Groups, save_bytes: int, found: list[_Found]) -> None:
        super().__init__(old, groups, run_bytes(save_bytes))
        self.found = found
        self.placed = 0
        self.containers = {each.path for each in found}

    def must_cut(self, path: Path) -> set[str]:
        depth = len(path)
        below = {each[depth] for each in self.containers if len(each) > depth and each[:depth] == path}
        return super().must_cut(path) | below

    def segments(self, container: nodes.Object | nodes.Array, path: Path, first: int) -> list[Run | Child]:
        if path not in self.containers:
            return super().segments(container, path, first)
        keys = list(container.members) if isinstance(container, nodes.Object) else None
        segments: list[Run | Child] = []
        kept: list[Run] = []
        start = 0
        for position, number in [*_stand_ins(container), (len(container.members), None)]:
            if position > start:
                segments += super().segments(section(container, keys, start, position), path, first)
                first += position - start
            start = position + 1
            if number is not None:
                run, home, _ = self.found[number]
                if home != path or bool(run.keys) != (keys is not None):
                    raise _Astray
                kept.append(run)
                segments.append(run)
                first += run.count
        self.placed += len(kept)
        if keys is not None:
            self._refuse_repeats(keys, kept)
        return segments

    def _refuse_repeats(self, keys: list[str], kept: list[Run]) -> None:
        """A key must not be both in the parsed text and in a run that was skipped."""
        marks = set(array("H", marks_of(keys)))
        for run in kept:
            if not marks.isdisjoint(array("H", self.marks[run.keys])):
                members = self.old.open(Branch(True, 0, []), run).members
                if not set(keys).isdisjoint(members):
                    raise _Astray


def _stand_ins(container: nodes.Object | nodes.Array) -> list[tuple[int, int]]:
    """The position of each stand-in among the members, and its number."""
    if isinstance(container, nodes.Object):
        # A client's own key can mean the same as a stand-in, but it is then spelled another way.
        return [
            (position, int(key[1:]))
            for position, key in enumerate(container.members)
            if key[:1] == "\x03" and key not in container.spellings
        ]
    return [
        (position, int(text[7:-1]))
        for position, value in enumerate(raws(container))
        if len(value) == _STAND_IN_BYTES and (text := bytes(value)).startswith(_STAND_IN[:7])
    ]
